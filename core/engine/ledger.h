/* The ledger: every picosecond of every core is booked to one cause, and to the task that had the
 * core. So the causes always add up to the elapsed time multiplied by the number of cores. */
#pragma once

#include "core/timeline/activity.h"
#include "core/util/arena.h"
#include "core/util/time.h"

typedef struct {
  Time by_cause[CAUSES];
} Times;

typedef struct {
  Times total;
  Times *by_task; /* The idle tasks' time is only in the total. */
} Ledger;

static inline void ledger_init(Ledger *ledger, size_t tasks, Arena *arena) {
  *ledger = (Ledger){.by_task = arena_allocate(arena, tasks, sizeof(Times))};
}

static inline void ledger_book(Ledger *ledger, Activity activity, Time time) {
  ledger->total.by_cause[activity.cause] += time;
  if (activity.task != NO_TASK) ledger->by_task[activity.task].by_cause[activity.cause] += time;
}
