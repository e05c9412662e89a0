/* Tree pseudo-LRU for one set, which is how hardware approximates LRU with one bit per way.
 *
 * The ways are the leaves of a binary tree, and each node points to the half that holds the next
 * victim. Halving a range works for any number of ways. A node is stored at the first way of its
 * upper half, and is true when it points to that half. */
#pragma once

#include "core/util/basics.h"

/* Using a way turns every node above it to point away from it. */
static inline void plru_touch(bool *tree, size_t ways, size_t way) {
  size_t low = 0;
  size_t high = ways;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    tree[middle] = way < middle;
    if (way < middle)
      high = middle;
    else
      low = middle;
  }
}

/* The victim is the way that the pointers lead to from the root. */
static inline size_t plru_victim(const bool *tree, size_t ways) {
  size_t low = 0;
  size_t high = ways;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    if (tree[middle])
      low = middle;
    else
      high = middle;
  }
  return low;
}
