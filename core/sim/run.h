/* One scenario's run, from start to end and, if wanted, back again.
 *
 *   Run *run = run_new(scenario, options);
 *   while (!run->done) run_advance(run, budget, &error);
 *   run_seek(run, grain, step), and then read run->sim
 *
 * The scenario runs once, leaving its history and snapshots. After that any step is a short replay.
 * On the way, each task also runs alone, which gives the ledger its baseline for refill. */
#pragma once

#include "core/sim/snapshots.h"

typedef struct {
  bool seekable;         /* Keep snapshots and a timeline. */
  bool times_only;       /* Leave out the baseline, and book refill as useful. No time changes. */
  bool never_skip;       /* Make every pass. No count changes. */
  size_t timeline_spans; /* The most to keep, if not TIMELINE_MAX_SPANS. */
} RunOptions;

/* A part of the timeline, replayed because the whole one is too coarse to show it. */
typedef struct {
  Timeline timeline;
  Time from, to;
} CloseUp;

typedef struct {
  const Scenario *scenario;
  RunOptions options;
  Arena arena;
  Sim *sim;
  Baselines baselines;
  bool planned; /* The solo runs have been planned. */
  uint64_t next_deadlock_check;

  History history;
  Snapshots snapshots;
  Timeline timeline;
  CloseUp close_up;
  Goal position; /* Of the last seek. */
  bool has_position;

  bool done;
  Steps steps; /* These two are the whole run's, once it is done. */
  Time elapsed;
  Warnings warnings; /* The scenario's and, once done, the run's own. */
} Run;

Run *run_new(const Scenario *scenario, RunOptions options);
void run_free(Run *run);

/* Does about `budget` accesses' worth of work. Call until `done`, when `sim` is at the end. */
bool run_advance(Run *run, uint64_t budget, Error *error);

/* Where the run stands. */
Time run_now(const Run *run);
bool run_at_end(const Run *run);
uint64_t run_step(const Run *run, int grain);
uint64_t run_last_step(const Run *run, int grain); /* Once done. */
bool run_stops_here(const Run *run, int grain); /* The last event is one that the grain stops at. */
const char *run_event_name(const Run *run);
const char *run_grain_name(const Run *run, int grain); /* NULL past the last. */
uint64_t run_work(const Run *run);                     /* In accesses' worth. */
double run_progress(const Run *run);                   /* From 0 to 1. */

/* These need a seekable run that is done. */
void run_seek(Run *run, int grain, uint64_t step);
void run_seek_time(Run *run, Time time);
