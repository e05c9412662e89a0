/* Timers, kept in a binary heap so that the earliest is always at hand. */
#pragma once

#include "core/util/arena.h"
#include "core/util/time.h"

typedef struct {
  Time expires;
  bool precedes_others; /* That expire with it. */
  int owner;            /* Failing that, the lower owner's goes first. */
} Timer;

typedef struct {
  Timer *heap; /* The children of position i are at 2i + 1 and 2i + 2, and expire no sooner. */
  int count;
} Timers;

void timers_init(Timers *timers, size_t capacity, Arena *arena);
void timers_add(Timers *timers, Timer timer);
Timer timers_take_first(Timers *timers);

static inline Time timers_next_expiry(const Timers *timers) {
  return timers->count > 0 ? timers->heap[0].expires : NEVER;
}
