#include "core/util/basics.h"

void *allocate(size_t count, size_t size) {
  void *memory = calloc(MAX(count, 1), MAX(size, 1));
  if (!memory) abort();
  return memory;
}

/* The array doubles whenever it is full, so its capacity is always a power of two and need not be
 * stored: it is full exactly when its count is zero or a power of two. */
void *grow(void *items, size_t count, size_t size) {
  bool full = (count & (count - 1)) == 0;
  if (full) items = realloc(items, MAX(2 * count, 1) * size);
  if (!items) abort();
  return items;
}
