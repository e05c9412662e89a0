/* A queue of tasks in order of a key, least first. Among equal keys it is first come, first served.
 *
 * It is a search tree, so every operation takes logarithmic time. Linux balances its trees by red
 * and black. This one is a treap: each node has a fixed random rank and stays above all of lower
 * rank, which keeps the tree shallow on average. */
#pragma once

#include "core/util/basics.h"

/* A task's place in one such queue.
 *
 * Each node also sums up its subtree, which lets one walk down the tree answer two more questions:
 * who holds a lottery's winning ticket, and who is the first that EEVDF finds eligible. The owner
 * sets `task`, and may set `tickets` and `vruntime` while the node is not queued. */
typedef struct SortedNode {
  struct Task *task;
  int64_t key;
  int64_t turn; /* Orders equal keys. It is zero while the task is not queued. */
  uint32_t tickets, subtree_tickets;
  int64_t vruntime, subtree_min_vruntime;
  struct SortedNode *left, *right;
} SortedNode;

/* Start from {0}. */
typedef struct {
  SortedNode *root;
  int64_t turns; /* How many have been given out. */
} SortedQueue;

static inline bool place_is_queued(const SortedNode *place) { return place->turn != 0; }

static inline bool place_is_before(const SortedNode *a, const SortedNode *b) {
  if (a->key != b->key) return a->key < b->key;
  return a->turn < b->turn;
}

/* These add the place, or move it, behind or in front of all others with that key. */
void sorted_put_last(SortedQueue *queue, SortedNode *place, int64_t key);
void sorted_put_first(SortedQueue *queue, SortedNode *place, int64_t key);

/* Among others with its new key, the place stands according to when it came. */
void sorted_change_key(SortedQueue *queue, SortedNode *place, int64_t key);
void sorted_remove(SortedQueue *queue, SortedNode *place);

/* Each of these gives NULL if there is none. */
SortedNode *sorted_first(const SortedQueue *queue);
SortedNode *sorted_first_with_key(const SortedQueue *queue, int64_t key);
SortedNode *sorted_next(const SortedQueue *queue, const SortedNode *place);
SortedNode *sorted_first_eligible(const SortedQueue *queue, int64_t most_vruntime);

/* The tickets are numbered from 0, through the queue in order. */
uint32_t sorted_tickets(const SortedQueue *queue);
SortedNode *sorted_holder_of(const SortedQueue *queue, uint32_t ticket);
