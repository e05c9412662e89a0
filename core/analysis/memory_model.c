#include "core/analysis/memory_model.h"

#include <math.h>

SeriesKind series_kind(SetupPattern pattern, SetupAccess access) {
  if (pattern == PARAM_CHASE) return access == PARAM_READ ? CHASED_READS : CHASED_WRITES;
  return access == PARAM_READ ? SEQUENTIAL_READS : SEQUENTIAL_WRITES;
}

/* One way of a cache spans a whole number of pages, so that the simulator can sample its sets. Sets
 * are chosen first, and then the ways make up the capacity. */
CacheShape memory_model_shape_near(const MemoryModel *model, const FittedLevel *level,
                                   double entries, uint32_t ways) {
  enum { TLB_SETS_MULTIPLE = 4 };
  entries = fmax(entries, level->least_entries);
  entries = fmin(entries, level->most_entries);
  if (level->fully_associative)
    return (CacheShape){.sets = 1, .ways = (uint32_t)round(entries), .policy = POLICY_LRU};

  double multiple = level->is_tlb ? TLB_SETS_MULTIPLE : model_page_lines(model);
  double sets = multiple * fmax(round(entries / ways / multiple), 1);
  double ways_needed = fmax(round(entries / sets), 1);
  return (CacheShape){.sets = (uint32_t)sets, .ways = (uint32_t)ways_needed, .policy = POLICY_LRU};
}

static const PolicyCurves *curves_in_use(const FittedLevel *level) {
  int i = 0;
  while (level->policies[i].policy != level->shape.policy) i++;
  return &level->policies[i];
}

/* Fetching a line's partner changes what a chase through every line misses. A sequential pass would
 * have fetched it anyway, and a pass over one line per page never uses it. */
static double cache_miss_rate(const FittedLevel *cache, const SoloPass *pass,
                              SetupPattern pattern) {
  const PolicyCurves *curves = curves_in_use(cache);
  bool paired = cache->prefetches_pairs && pattern == PARAM_CHASE && !pass->one_line_per_page;
  const MissCurve *curve = paired ? &curves->paired : &curves->plain;
  return miss_curve_at(curve, pass->accesses / shape_entries(cache->shape));
}

/* A chase through every line meets its pages at random. No policy can foresee that, so an access
 * hits as often as its page happens to be among those held. The other passes visit each page once,
 * in the same order every time, and only the first access to a page can miss. */
static double tlb_miss_rate(const FittedLevel *tlb, const SoloPass *pass, SetupPattern pattern) {
  if (pass->flushed) return 1;
  double entries = shape_entries(tlb->shape);
  if (pattern == PARAM_CHASE && !pass->one_line_per_page) return fmax(1 - entries / pass->pages, 0);
  double page_miss_rate = miss_curve_at(&curves_in_use(tlb)->plain, pass->pages / entries);
  return page_miss_rate * pass->pages / pass->accesses;
}

void memory_model_set_shape(MemoryModel *model, FittedLevel *level, CacheShape shape) {
  level->shape = shape;
  for (SeriesKind kind = 0; kind < SOLO_SERIES; kind++) {
    SoloSeries *series = &model->series[kind];
    for (size_t row = 0; row < series->count; row++) {
      SoloPass *pass = &series->passes[row];
      if (level->is_tlb)
        pass->miss_rates[level->miss_cost] = tlb_miss_rate(level, pass, series->pattern);
      else
        pass->miss_rates[level->miss_cost] = cache_miss_rate(level, pass, series->pattern);
    }
  }
}

/* Sets how often an access pays for a miss in each level. Only what missed the level above reaches
 * a level, so it cannot miss more often than that one did. */
static void count_misses(const FittedHierarchy *hierarchy, const SoloPass *pass,
                         double counts[MAX_COSTS]) {
  double rate = 1;
  for (int i = 0; i < hierarchy->count; i++) {
    CostTerm cost = hierarchy->levels[i].miss_cost;
    rate = MIN(rate, pass->miss_rates[cost]);
    counts[cost] = rate;
  }
}

/* The time that an access loses to TLB misses, at the costs that the chased reads showed. */
static double translation_ns(const MemoryModel *model, const SoloPass *pass, SetupPattern pattern) {
  const Costs *costs = &model->series[CHASED_READS].costs;
  double waited_share = pattern == PARAM_SEQUENTIAL ? model->stream_walk : 1;
  double counts[MAX_COSTS];
  count_misses(&model->tlbs, pass, counts);
  double ns = 0;
  for (int i = 0; i < model->tlbs.count; i++) {
    CostTerm cost = model->tlbs.levels[i].miss_cost;
    ns += counts[cost] * costs->values[cost] * waited_share;
  }
  return ns;
}

/* In a solo row, TLB misses and cache misses grow together, and their costs cannot be told apart.
 * The tlb-solo rows separate them, and they are all chased reads. So that series finds the TLBs'
 * costs, and the other three take them as known. */
static double fit_series(MemoryModel *model, SeriesKind kind) {
  SoloSeries *series = &model->series[kind];
  for (size_t row = 0; row < series->count; row++) {
    const SoloPass *pass = &series->passes[row];
    Observation *observation = &series->observations[row];
    observation->counts[HIT_COST] = 1;
    count_misses(&model->caches, pass, observation->counts);
    if (kind == CHASED_READS)
      count_misses(&model->tlbs, pass, observation->counts);
    else
      observation->known = translation_ns(model, pass, series->pattern);
  }
  series->costs = regress(series->observations, series->count, series->priors);
  return series->costs.loss;
}

double memory_model_fit_chased_reads(MemoryModel *model) { return fit_series(model, CHASED_READS); }

/* Sequential loads do not wait for each other, so a core overlaps them. No row shows how far it
 * overlaps their TLB misses, and that is taken to be as far as it overlaps their hits. */
static void estimate_stream_walk(MemoryModel *model) {
  double chased_ns = model->series[CHASED_READS].costs.values[HIT_COST];
  double sequential_ns = model->series[SEQUENTIAL_READS].costs.values[HIT_COST];
  if (sequential_ns < chased_ns) model->stream_walk = sequential_ns / chased_ns;
}

double memory_model_fit_costs(MemoryModel *model) {
  double loss = fit_series(model, CHASED_READS);
  loss += fit_series(model, CHASED_WRITES);
  loss += fit_series(model, SEQUENTIAL_READS);
  loss += fit_series(model, SEQUENTIAL_WRITES);
  estimate_stream_walk(model);
  return loss;
}
