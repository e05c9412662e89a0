#include "core/engine/timers.h"

void timers_init(Timers *timers, size_t capacity, Arena *arena) {
  *timers = (Timers){.heap = arena_allocate(arena, capacity, sizeof(Timer))};
}

static bool goes_before(Timer a, Timer b) {
  if (a.expires != b.expires) return a.expires < b.expires;
  if (a.precedes_others != b.precedes_others) return a.precedes_others;
  return a.owner < b.owner;
}

/* The new timer starts at the bottom, and rises past every parent that should go after it. */
void timers_add(Timers *timers, Timer timer) {
  int hole = timers->count;
  timers->count++;
  while (hole > 0) {
    int parent = (hole - 1) / 2;
    if (!goes_before(timer, timers->heap[parent])) break;
    timers->heap[hole] = timers->heap[parent];
    hole = parent;
  }
  timers->heap[hole] = timer;
}

/* The last timer takes the first one's place, and sinks until no child should go before it. */
Timer timers_take_first(Timers *timers) {
  Timer *heap = timers->heap;
  Timer first = heap[0];
  timers->count--;
  Timer last = heap[timers->count];
  int hole = 0;
  while (2 * hole + 1 < timers->count) {
    int child = 2 * hole + 1;
    if (child + 1 < timers->count && goes_before(heap[child + 1], heap[child])) child++;
    if (!goes_before(heap[child], last)) break;
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = last;
  return first;
}
