/* One scenario's run, from start to end and, if wanted, back again.
 *
 * Each distinct program first runs alone, which gives the ledger its baseline for refill. Then the
 * scenario runs once, leaving history and snapshots. After that any step is a short replay. */
#pragma once

#include "core/sim/snapshots.h"
#include "core/util/warnings.h"

typedef struct {
  bool seekable;   /* Keep snapshots and timelines. */
  bool times_only; /* Leave out the solo runs, and book refill as useful. No time changes. */
  bool never_skip; /* Make every pass. No count changes. */
} RunOptions;

typedef struct {
  int task; /* The first with this program. */
  SoloCost *costs;
} Solo;

typedef struct {
  const Scenario *scenario;
  RunOptions options;
  Arena arena, solo_arena, baselines;
  Sim *sim, *solo_sim;
  Solo *solos;
  size_t solo_count, solos_started, tasks_prepared;
  double solo_work; /* Of them all. */
  History history;
  Snapshots snapshots;
  Goal at; /* Of the last seek. */
  bool done;
  uint64_t steps[MAX_GRAINS + 1]; /* These two are set when done. */
  Time elapsed;
  Warnings warnings; /* The scenario's and, once done, the run's own. */
} Run;

Run *run_new(const Scenario *scenario, RunOptions options);
void run_free(Run *run);

/* Does about `budget` memory accesses' worth of work. Call until `done`, when `sim` is at the end.
 */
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
