/* EEVDF's waiting tasks, in a search tree by deadline.
 *
 * Each node also knows the least virtual runtime beneath it. That tells a search whether a subtree
 * holds any eligible task, so one walk down finds the eligible task with the earliest deadline.
 * Linux balances its tree by red and black. This one is a treap: each node has a fixed random
 * priority and stays above all of lower priority, which keeps the tree shallow on average. */
#pragma once

#include "core/util/basics.h"

/* In weighted nanoseconds. It is wide so that neither it nor a weighted sum of it can overflow. */
typedef __int128 VirtualTime;

typedef struct DeadlineNode {
  VirtualTime deadline, vruntime; /* These must not change while the node is in a tree. */
  uint64_t arrival;               /* Orders equal deadlines. No two in a tree share one. */
  VirtualTime min_vruntime;       /* Of this node and all beneath it. */
  struct DeadlineNode *left, *right;
} DeadlineNode;

/* Each returns the new root. An empty tree is NULL. */
DeadlineNode *deadline_tree_insert(DeadlineNode *root, DeadlineNode *node);
DeadlineNode *deadline_tree_remove(DeadlineNode *root, const DeadlineNode *node);

/* The earliest deadline among the nodes whose vruntime is at most the limit, or NULL. */
DeadlineNode *deadline_tree_first_eligible(DeadlineNode *root, VirtualTime limit);
