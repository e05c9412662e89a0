/* The simulator's measure of its own work, and the limits on it. None of this is in the model.
 *
 * The page needs to run a scenario a few milliseconds at a time, and to give up on one that will
 * never end. A clock would do that differently on every computer, so work is counted instead. Its
 * unit is one memory access, and other things count for as many as take about as long to simulate.
 */
#pragma once

#include "core/kernel/kernel.h"
#include "core/sim/scenario.h"

#define MAX_EVENTS 30e6
#define MAX_ACCESSES 500e6

typedef struct {
  uint64_t access_work; /* What one access counts for in this scenario. */
  uint64_t events;
  uint64_t other_work; /* All but the events' own. */
} Meter;

Meter meter_new(const Scenario *scenario);

enum { EVENT_WORK = 2 };
static inline uint64_t meter_work(const Meter *meter) {
  return EVENT_WORK * meter->events + meter->other_work;
}

static inline void meter_accesses(Meter *meter, uint64_t accesses) {
  meter->other_work += accesses * meter->access_work;
}

void meter_branches(Meter *meter, int64_t branches);
void meter_event(Meter *meter, const Kernel *kernel); /* The latest. */
uint64_t meter_setup_work(const Arena *arena);        /* Of clearing a new simulation's memory. */

static inline bool meter_is_past_limit(const Meter *meter, Time now) {
  return meter->events > (uint64_t)MAX_EVENTS || meter->other_work > (uint64_t)MAX_ACCESSES ||
         now > (Time)MAX_TIME_NS * NS;
}

bool meter_refuse(const Kernel *kernel, Error *error); /* Always fails, and names the limits. */

/* Refuses, before anything runs, a scenario that is certain to pass a limit. */
bool scenario_check_size(const Scenario *scenario, Error *error);

/* Adds the lines of its caches and TLBs to a total, and fails if that passes the limit. */
bool scenario_count_lines(const Scenario *scenario, double *total, Error *error);
