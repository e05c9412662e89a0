#include "core/kernel/sched/deadline_tree.h"

#include "core/util/random.h"

static bool is_earlier(const DeadlineNode *a, const DeadlineNode *b) {
  if (a->deadline != b->deadline) return a->deadline < b->deadline;
  return a->arrival < b->arrival;
}

static bool belongs_above(const DeadlineNode *a, const DeadlineNode *b) {
  return scramble(a->arrival) > scramble(b->arrival);
}

static void update_min_vruntime(DeadlineNode *node) {
  node->min_vruntime = node->vruntime;
  if (node->left) node->min_vruntime = MIN(node->min_vruntime, node->left->min_vruntime);
  if (node->right) node->min_vruntime = MIN(node->min_vruntime, node->right->min_vruntime);
}

/* A rotation lifts a child above its parent, and leaves the order of deadlines as it was. */
static DeadlineNode *lift_left_child(DeadlineNode *parent) {
  DeadlineNode *child = parent->left;
  parent->left = child->right;
  child->right = parent;
  update_min_vruntime(parent);
  return child;
}

static DeadlineNode *lift_right_child(DeadlineNode *parent) {
  DeadlineNode *child = parent->right;
  parent->right = child->left;
  child->left = parent;
  update_min_vruntime(parent);
  return child;
}

DeadlineNode *deadline_tree_insert(DeadlineNode *root, DeadlineNode *node) {
  if (!root) {
    node->left = NULL;
    node->right = NULL;
    root = node;
  } else if (is_earlier(node, root)) {
    root->left = deadline_tree_insert(root->left, node);
    if (belongs_above(root->left, root)) root = lift_left_child(root);
  } else {
    root->right = deadline_tree_insert(root->right, node);
    if (belongs_above(root->right, root)) root = lift_right_child(root);
  }
  update_min_vruntime(root);
  return root;
}

/* Makes one tree of two, where every deadline in the first is the earlier. */
static DeadlineNode *join(DeadlineNode *early, DeadlineNode *late) {
  if (!early) return late;
  if (!late) return early;
  if (belongs_above(early, late)) {
    early->right = join(early->right, late);
    update_min_vruntime(early);
    return early;
  }
  late->left = join(early, late->left);
  update_min_vruntime(late);
  return late;
}

DeadlineNode *deadline_tree_remove(DeadlineNode *root, const DeadlineNode *node) {
  if (root == node) return join(root->left, root->right);
  if (is_earlier(node, root))
    root->left = deadline_tree_remove(root->left, node);
  else
    root->right = deadline_tree_remove(root->right, node);
  update_min_vruntime(root);
  return root;
}

DeadlineNode *deadline_tree_first_eligible(DeadlineNode *root, VirtualTime limit) {
  DeadlineNode *node = root;
  while (node) {
    if (node->left && node->left->min_vruntime <= limit)
      node = node->left;
    else if (node->vruntime <= limit)
      return node;
    else
      node = node->right;
  }
  return NULL;
}
