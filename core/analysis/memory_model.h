/* What the memory fit adjusts (memory_fit.h): levels of cache and of TLB, and the measured passes
 * that they must explain.
 *
 * An access costs a first-level hit, plus something more for each level that it misses. Given the
 * levels' shapes, miss curves say how often each pass misses each level. That leaves the costs as
 * the only unknowns, and a regression finds them. */
#pragma once

#include "core/analysis/miss_curve.h"
#include "core/analysis/regression.h"
#include "core/formats/results.h"
#include "core/hardware/machine.h"

/* The unknowns of the regression. */
typedef enum {
  HIT_COST,
  L1_MISS_COST,
  L2_MISS_COST,
  L3_MISS_COST,
  TLB_MISS_COST,
  TLB2_MISS_COST
} CostTerm;

enum { MOST_FITTED_LEVELS = 3, MOST_FITTED_POLICIES = 3 };

typedef struct {
  Policy policy;
  MissCurve plain;
  MissCurve paired; /* For a chase, where a miss also fetches the other line of its pair. */
} PolicyCurves;

/* A cache or a TLB. Its entries are lines or translations. */
typedef struct {
  bool is_tlb;
  bool fully_associative;
  bool shared;           /* By the two CPUs that the probe used. */
  bool prefetches_pairs; /* So it needs its paired curves. */
  CostTerm miss_cost;
  double least_entries, most_entries; /* How far the search may go. */
  CacheShape reported;                /* By the file, or else assumed. The search starts here. */
  CacheShape shape;                   /* The one being tried, and in the end the best. */
  PolicyCurves policies[MOST_FITTED_POLICIES]; /* Those that it might have. */
  int policy_count;
} FittedLevel;

/* The caches or the TLBs, nearest the core first. An access goes down until a level has it. */
typedef struct {
  FittedLevel levels[MOST_FITTED_LEVELS];
  int count;
} FittedHierarchy;

/* The pass of one solo or tlb-solo row. */
typedef struct {
  double accesses;
  double pages;
  bool one_line_per_page;       /* As in tlb-solo. A solo pass visits every line of its pages. */
  bool flushed;                 /* It starts with empty TLBs. */
  double miss_rates[MAX_COSTS]; /* By a level's miss_cost, as if it saw every access. */
} SoloPass;

/* The rows of one pattern and one access. Each series has costs of its own, because a prefetcher or
 * a store buffer hides much of a miss. */
typedef struct {
  SetupPattern pattern;
  SetupAccess access;
  SoloPass *passes;
  Observation *observations; /* One for each pass. Times are for one access. */
  size_t count;
  double priors[MAX_COSTS];
  Costs costs;
} SoloSeries;

typedef enum {
  CHASED_READS,
  CHASED_WRITES,
  SEQUENTIAL_READS,
  SEQUENTIAL_WRITES,
  SOLO_SERIES
} SeriesKind;

typedef struct {
  int line_bytes, page_bytes;
  FittedHierarchy caches;
  FittedHierarchy tlbs;
  SoloSeries series[SOLO_SERIES];
  double stream_walk; /* The share of a TLB miss that a sequential access still waits for. */
  bool pair_prefetch;
} MemoryModel;

static inline double shape_entries(CacheShape shape) { return (double)shape.sets * shape.ways; }

static inline int model_page_lines(const MemoryModel *model) {
  return model->page_bytes / model->line_bytes;
}

/* Setting it up from a results file (memory_start.c). What the file does not say is taken from the
 * textbook machine. Every timed pass includes one reading of the clock. */
void memory_model_init(MemoryModel *model, const Results *results, const Machine *textbook,
                       double clock_ns);
void memory_model_free(MemoryModel *model);

SeriesKind series_kind(SetupPattern pattern, SetupAccess access);

/* The shape nearest to a capacity that the level could have, with about so many ways. */
CacheShape memory_model_shape_near(const MemoryModel *model, const FittedLevel *level,
                                   double entries, uint32_t ways);

/* Gives a level a shape, and works out again how often each pass misses it. */
void memory_model_set_shape(MemoryModel *model, FittedLevel *level, CacheShape shape);

/* These find the costs that go best with the present shapes, and return the loss that is left. */
double memory_model_fit_costs(MemoryModel *model);
double memory_model_fit_chased_reads(MemoryModel *model); /* The series with the tlb-solo rows. */
