/* Fits the caches and TLBs to the solo and tlb-solo rows: capacities, policies and costs.
 *
 * For given capacities, miss curves say how often each row misses each store, and a regression
 * gives the costs. Each store in turn tries every capacity and policy, until none improves. */
#pragma once

#include "core/analysis/miss_curve.h"
#include "core/analysis/regression.h"
#include "core/formats/results.h"
#include "core/hardware/machine.h"

typedef enum { STORE_L1, STORE_L2, STORE_L3, STORE_TLB, STORE_TLB2, STORES } StoreKind;

/* A series' costs are that of a first-level hit, then what a miss in each store adds. */
enum { HIT_COST = 0 };
static inline int miss_cost(StoreKind store) { return (int)store + 1; }

enum { FITTED_POLICIES = 3, SERIES = 4 /* [pattern × 2 + access] */ };

typedef struct {
  bool present, shared;
  CacheShape reported, shape; /* The search starts from what was reported, or else assumed. */
  MissCurve curves[FITTED_POLICIES][2]; /* [paired] */
} Store;

typedef struct {
  double accesses, pages; /* In a pass. */
  bool line_a_page, flushed;
  double misses[STORES];
} SoloPass;

typedef struct {
  SoloPass *passes;
  Observation *observations; /* Times are for one access. */
  size_t count;
  double priors[MAX_COSTS];
  Costs costs;
} Series;

typedef struct {
  int page_lines;
  Store stores[STORES];
  Series series[SERIES];
  double stream_walk;
  bool pair_prefetch;
  int step, unchanged; /* Steps taken, and how many in a row have changed nothing. */
} MemoryFit;

void memory_fit_init(MemoryFit *fit, const Results *results, const Machine *textbook,
                     double clock_ns);
void memory_fit_free(MemoryFit *fit);

/* Does one short step, and takes its work from the budget. Returns true when the fit is done. */
bool memory_fit_step(MemoryFit *fit, int64_t *budget);
