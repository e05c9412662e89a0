/* Fits the caches and TLBs to the solo, tlb-solo and decay rows: capacities, policies and costs.
 *
 * For given capacities, memory_model.h finds the best costs, and how much error they leave. This
 * searches for the capacities that leave least. The levels take turns (level_search.h), until none
 * can improve.
 *
 * Call memory_fit_step until it returns true, and then memory_fit_write. A MemoryFit must stay
 * where it was initialised, and its fields are its own. */
#pragma once

#include "core/analysis/level_search.h"

typedef struct {
  CurveKind kind;
  MissCurve *curve;
} PendingCurve;

typedef struct {
  MemoryModel model;
  PendingCurve *curves; /* Simulated one per step, before the search begins. */
  size_t curve_count;
  size_t curves_done;
  LevelPlace *levels; /* In the order that they take turns. */
  size_t level_count;
  size_t turns;          /* Taken so far. */
  size_t settled_levels; /* How many have had a turn since the last change, counting its own. */
} MemoryFit;

void memory_fit_init(MemoryFit *fit, const Results *results, const Rig *rig);
void memory_fit_free(MemoryFit *fit);

/* If the machine prefetches or walks otherwise than the fit took it to, the search begins again. */
void memory_fit_restart(MemoryFit *fit, const Machine *machine);

/* Does one short step, and takes its work from the budget. Returns true when the fit is done. */
bool memory_fit_step(MemoryFit *fit, int64_t *budget);

/* The result (memory_result.c). */

/* Sets the line and page sizes, the caches with their costs, the memory's costs, the turnover,
 * and the TLBs with their costs. The rest is left as it is. */
void memory_fit_write(const MemoryFit *fit, Machine *machine);

/* Which of those figures the rows showed. The others are assumed. */
typedef struct {
  bool capacity; /* Never, for the memory. */
  bool latency;  /* The time of a chased read. */
  bool stream;   /* The time of a sequential read. */
} LevelEvidence;

typedef struct {
  LevelEvidence caches[MAX_LEVELS];
  LevelEvidence memory;
  bool tlb_entries[2];
  bool tlb2_hit;
  bool walk;
} MemoryEvidence;

MemoryEvidence memory_fit_evidence(const MemoryFit *fit);

/* Whether the file has a usable row of this setup's pass alone, at any size: tlb-solo for a setup
 * with pages, and otherwise solo with the same pattern and access. It may be asked at any time. */
bool memory_fit_has_rows_for(const MemoryFit *fit, Setup setup);

/* A fitted time, to the nearest picosecond and from 0 to 10 ms. NAN becomes 0. */
Time fitted_time(double ns);
