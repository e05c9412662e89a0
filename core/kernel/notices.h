/* Decisions that a reader should hear of, though they take no time: a demotion, say.
 *
 * Each is made in the course of some event, and is told straight afterwards as an event of its own.
 * Nothing that is simulated depends on them. */
#pragma once

#include "core/engine/event.h"
#include "core/kernel/task.h"

typedef struct {
  const char *name; /* The event's. */
  EventTypes types;
  const Task *task;
  const Task *other; /* May be NULL. */
} Notice;

/* One event can end a slice and bring a boost on every core. Start from {0}. */
typedef struct {
  Notice items[2 * MAX_CORES + 1];
  int count;
  int told;
} Notices;

static inline void notices_add(Notices *notices, Notice notice) {
  if (notices->count == COUNT(notices->items)) return;
  notices->items[notices->count] = notice;
  notices->count++;
}

static inline Notice notices_take_first(Notices *notices) {
  Notice first = notices->items[notices->told];
  notices->told++;
  if (notices->told == notices->count) {
    notices->count = 0;
    notices->told = 0;
  }
  return first;
}
