/* What the memory fit adjusts (memory_fit.h): levels of cache and of TLB, and the measured passes
 * that they must explain.
 *
 * An access costs a first-level hit, plus something more for each level that it misses. Given the
 * levels' shapes, and the outside traffic, miss_counts.h says how often each pass misses each
 * level. That leaves the costs as the only unknowns, and a regression finds them. */
#pragma once

#include "core/analysis/experiment.h"
#include "core/analysis/miss_curve.h"
#include "core/analysis/regression.h"

/* The unknowns of the regression. */
typedef enum {
  HIT_COST,
  L1_MISS_COST,
  L2_MISS_COST,
  L3_MISS_COST,
  TLB_MISS_COST,
  TLB2_MISS_COST
} CostTerm;

enum { MOST_FITTED_LEVELS = 3, MOST_FITTED_POLICIES = 5 };

typedef struct {
  Policy policy;
  bool hashed;
  MissCurve plain;
  MissCurve paired; /* For a chase, where a miss also fetches the other line of its pair. */
} PolicyCurves;

/* A cache or a TLB. Its entries are lines or translations. */
typedef struct {
  bool is_tlb;
  bool fully_associative;
  bool shared;       /* By the two CPUs that the probe used. */
  int pair_permille; /* The share of its misses that fetch a partner. Zero needs no paired curves.
                      */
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

/* The pass of one solo, tlb-solo or decay row. */
typedef struct {
  Setup setup;
  double accesses;
  double pages;
  double correction_ns; /* For each access (correction.h). */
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
  Costs earlier_costs; /* These say how long a pass takes, and so how much traffic it meets. */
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
  double stream_walk;      /* The share of a TLB miss that a sequential access still waits for. */
  double host_table_lines; /* That a walk reads. */
  double turnover_ns;      /* Of the last cache, by outside traffic. Zero for none. */
} MemoryModel;

static inline double shape_entries(CacheShape shape) { return (double)shape.sets * shape.ways; }

static inline int model_page_lines(const MemoryModel *model) {
  return model->page_bytes / model->line_bytes;
}

/* Setting it up from a results file (memory_start.c). What the file does not say is taken from the
 * textbook machine. Every timed pass includes one reading of the clock. */
void memory_model_init(MemoryModel *model, const Results *results, double clock_ns);
void memory_model_free(MemoryModel *model);

SeriesKind series_kind(SetupPattern pattern, SetupAccess access);

/* The shape nearest to a capacity that the level could have, with about so many ways. */
CacheShape memory_model_shape_near(const MemoryModel *model, const FittedLevel *level,
                                   double entries, uint32_t ways);

/* These find the costs that go best with the present shapes, and return the loss that is left. */
double memory_model_fit_costs(MemoryModel *model);
double memory_model_fit_chased_reads(MemoryModel *model); /* The series with the tlb-solo rows. */
