/* Steps: the events that a reader stops at, numbered from the start of the run.
 *
 * A scenario offers up to four ways to step, from coarse to fine. Each is called a grain. */
#pragma once

#include "core/engine/event.h"

/* One more grain always counts switches, for jumping to the next. */
enum { MAX_GRAINS = 4, SWITCH_GRAIN = MAX_GRAINS };

typedef struct {
  char name[24];
  EventTypes stops;
  int first;       /* If set, the step after this many is the end of the run. */
  bool foreground; /* It passes over what background and idle tasks do. */
} Grain;

typedef struct {
  Grain grains[MAX_GRAINS];
  int grain_count;
  EventTypes stops; /* Of any grain. */
  int batch;        /* The accesses from one ON_BATCH to the next, or zero for a whole pass. */
  Time interval;    /* From one ON_INTERVAL to the next, or zero for none. */
} Stepping;

void stepping_add_grain(Stepping *stepping, Grain grain);
void stepping_add_default_grains(Stepping *stepping, bool uses_memory);

typedef struct {
  uint64_t in_grain[MAX_GRAINS + 1];
} Steps;

/* An event may stand for many accesses, and then each is a step of its own. */
void steps_count_event(Steps *steps, const Stepping *stepping, EventTypes types, uint64_t accesses,
                       bool in_foreground);
void steps_count_end(Steps *steps); /* The end is the last step of every grain. */
