/* The baseline for refill: what each sweep costs when its program has the machine to itself.
 *
 * Not every miss is a switch's fault. A first pass misses anyway, and so does a working set that is
 * too large for the cache. So each distinct program first runs solo, on cold caches and with no
 * kernel, making its memory accesses and nothing else. Refill is then whatever a stretch of
 * accesses takes in company, beyond what the same stretch took solo. */
#pragma once

#include "core/sim/meter.h"
#include "core/sim/spent.h"

/* Later passes are taken to cost what the last of these does. */
enum { SOLO_PASSES = 4 };

/* For one operation: the running total of each pass, at every `stride` accesses. */
typedef struct {
  int64_t stride;
  Spent (*marks)[SOLO_PASSES];
} Baseline;

typedef struct {
  Time tlb_time, cache_time;
} Refill;

/* The refill in the accesses that brought a pass to this position. It is never negative. */
Refill baseline_refill(const Baseline *baseline, int pass, int64_t position, Spent spent);

/* What pass_advance needs in order to make one of a task's operations. */
Pass pass_for(const Scenario *scenario, const TaskSpec *task, const Op *op);

/* The solo runs of a scenario. Start from {0}. */
typedef struct {
  struct Solo *solos; /* One for each distinct program. */
  size_t count, finished;
  size_t sweeps; /* In them all. */
  double work;   /* That they will take. */
  struct SoloRun *running;
  Arena arena;
} Baselines;

/* Gives a task's baselines, by operation, or NULL if it uses no memory. They are filled in by
 * baselines_advance. Fails if that would be too much work. */
bool baselines_plan(Baselines *baselines, const Scenario *scenario, int task, uint64_t setup_work,
                    const Baseline **planned, Error *error);

/* Does a little more, and returns the work that it took. */
uint64_t baselines_advance(Baselines *baselines, const Scenario *scenario);

static inline bool baselines_done(const Baselines *baselines) {
  return baselines->finished == baselines->count;
}

void baselines_free(Baselines *baselines);
