#include "core/kernel/sorted_queue.h"

#include "core/util/random.h"

/* The tree. A function that changes a subtree returns its new root. */

static bool belongs_above(const SortedNode *a, const SortedNode *b) {
  return scramble((uint64_t)a->turn) > scramble((uint64_t)b->turn);
}

static uint32_t tickets_in(const SortedNode *tree) { return tree ? tree->subtree_tickets : 0; }

static int64_t min_vruntime_in(const SortedNode *tree) {
  return tree ? tree->subtree_min_vruntime : INT64_MAX;
}

static void sum_up(SortedNode *node) {
  int64_t min_beneath = MIN(min_vruntime_in(node->left), min_vruntime_in(node->right));
  node->subtree_min_vruntime = MIN(node->vruntime, min_beneath);
  node->subtree_tickets = tickets_in(node->left) + node->tickets + tickets_in(node->right);
}

/* Divides a tree into the nodes that go before the place, and the rest. */
static void split(SortedNode *tree, const SortedNode *place, SortedNode **before,
                  SortedNode **after) {
  if (!tree) {
    *before = NULL;
    *after = NULL;
    return;
  }
  if (place_is_before(tree, place)) {
    *before = tree;
    split(tree->right, place, &tree->right, after);
  } else {
    *after = tree;
    split(tree->left, place, before, &tree->left);
  }
  sum_up(tree);
}

/* Makes one tree of two, where all of the first goes before all of the second. */
static SortedNode *join(SortedNode *before, SortedNode *after) {
  if (!before) return after;
  if (!after) return before;
  if (belongs_above(before, after)) {
    before->right = join(before->right, after);
    sum_up(before);
    return before;
  }
  after->left = join(before, after->left);
  sum_up(after);
  return after;
}

static SortedNode *with(SortedNode *tree, SortedNode *place) {
  if (!tree || belongs_above(place, tree)) {
    split(tree, place, &place->left, &place->right);
    sum_up(place);
    return place;
  }
  if (place_is_before(place, tree))
    tree->left = with(tree->left, place);
  else
    tree->right = with(tree->right, place);
  sum_up(tree);
  return tree;
}

static SortedNode *without(SortedNode *tree, const SortedNode *place) {
  if (tree == place) return join(tree->left, tree->right);
  if (place_is_before(place, tree))
    tree->left = without(tree->left, place);
  else
    tree->right = without(tree->right, place);
  sum_up(tree);
  return tree;
}

/* Changing the queue */

void sorted_remove(SortedQueue *queue, SortedNode *place) {
  queue->root = without(queue->root, place);
  place->turn = 0;
}

static void put(SortedQueue *queue, SortedNode *place, int64_t key, int64_t turn) {
  if (place_is_queued(place)) sorted_remove(queue, place);
  place->key = key;
  place->turn = turn;
  queue->root = with(queue->root, place);
}

void sorted_put_last(SortedQueue *queue, SortedNode *place, int64_t key) {
  queue->turns++;
  put(queue, place, key, queue->turns);
}

void sorted_put_first(SortedQueue *queue, SortedNode *place, int64_t key) {
  queue->turns++;
  put(queue, place, key, -queue->turns);
}

void sorted_change_key(SortedQueue *queue, SortedNode *place, int64_t key) {
  put(queue, place, key, place->turn);
}

/* Searching it */

SortedNode *sorted_next(const SortedQueue *queue, const SortedNode *place) {
  SortedNode *best = NULL;
  SortedNode *node = queue->root;
  while (node) {
    if (place_is_before(place, node)) {
      best = node;
      node = node->left;
    } else {
      node = node->right;
    }
  }
  return best;
}

SortedNode *sorted_first(const SortedQueue *queue) {
  return sorted_next(queue, &(SortedNode){.key = INT64_MIN, .turn = INT64_MIN});
}

SortedNode *sorted_first_with_key(const SortedQueue *queue, int64_t key) {
  SortedNode *place = sorted_next(queue, &(SortedNode){.key = key, .turn = INT64_MIN});
  return place && place->key == key ? place : NULL;
}

SortedNode *sorted_first_eligible(const SortedQueue *queue, int64_t most_vruntime) {
  SortedNode *node = queue->root;
  while (node) {
    if (min_vruntime_in(node->left) <= most_vruntime)
      node = node->left;
    else if (node->vruntime <= most_vruntime)
      return node;
    else
      node = node->right;
  }
  return NULL;
}

uint32_t sorted_tickets(const SortedQueue *queue) { return tickets_in(queue->root); }

SortedNode *sorted_holder_of(const SortedQueue *queue, uint32_t ticket) {
  SortedNode *node = queue->root;
  while (node) {
    uint32_t on_left = tickets_in(node->left);
    if (ticket < on_left) {
      node = node->left;
    } else if (ticket < on_left + node->tickets) {
      return node;
    } else {
      ticket -= on_left + node->tickets;
      node = node->right;
    }
  }
  return NULL;
}
