/* What a finished memory fit found, as a Machine. */
#include "core/analysis/memory_fit.h"

#include <math.h>

#define MAX_COST_NS 1e7

Time fitted_time(double ns) {
  double bounded_ns = fmin(fmax(ns, 0), MAX_COST_NS);
  return llround(bounded_ns * NS);
}

/* A write costs what a read does, unless the file has rows that say otherwise. */
static const Costs *costs_of(const MemoryModel *model, SetupPattern pattern, SetupAccess access) {
  const SoloSeries *series = &model->series[series_kind(pattern, access)];
  if (series->count == 0) series = &model->series[series_kind(pattern, PARAM_READ)];
  return &series->costs;
}

/* The whole time of an access that misses so many caches, and is served by what lies below. */
static AccessCost cost_after_misses(const MemoryModel *model, int misses) {
  AccessCost cost = {0};
  for (SeriesKind kind = 0; kind < SOLO_SERIES; kind++) {
    const SoloSeries *series = &model->series[kind];
    const Costs *costs = costs_of(model, series->pattern, series->access);
    double ns = costs->values[HIT_COST];
    for (int i = 0; i < misses; i++) ns += costs->values[model->caches.levels[i].miss_cost];
    bool prefetched = series->pattern == PARAM_SEQUENTIAL;
    bool write = series->access == PARAM_WRITE;
    cost.by[prefetched][write] = fitted_time(ns);
  }
  return cost;
}

static void write_caches(const MemoryModel *model, Machine *machine) {
  machine->levels = model->caches.count;
  machine->private_levels = 0;
  for (int i = 0; i < model->caches.count; i++) {
    const FittedLevel *cache = &model->caches.levels[i];
    machine->caches[i].shape = cache->shape;
    machine->caches[i].shared = cache->shared;
    machine->caches[i].cost = cost_after_misses(model, i);
    if (!cache->shared) machine->private_levels++;
  }
  for (int i = model->caches.count; i < MAX_LEVELS; i++) machine->caches[i] = (CacheLevel){0};
  machine->memory = cost_after_misses(model, model->caches.count);
  machine->turnover = llround(model->turnover_ns) * NS;
}

/* A machine's walk is the whole time of a translation that misses both TLBs, and finds its
 * page-table entry in L1. */
static void write_tlbs(const MemoryModel *model, Machine *machine) {
  const Costs *costs = &model->series[CHASED_READS].costs;
  machine->tlb_levels = model->tlbs.count;
  for (int i = 0; i < model->tlbs.count; i++) machine->tlbs[i] = model->tlbs.levels[i].shape;
  machine->tlb2_hit = fitted_time(costs->values[TLB_MISS_COST]);
  machine->walk = fitted_time(in_ns(machine->tlb2_hit) + costs->values[TLB2_MISS_COST]);
  machine->cached_walks = true;
}

void memory_fit_write(const MemoryFit *fit, Machine *machine) {
  machine->line_shift = ilogb(fit->model.line_bytes);
  machine->page_shift = ilogb(fit->model.page_bytes);
  write_caches(&fit->model, machine);
  write_tlbs(&fit->model, machine);
}

/* A level's time shows in a row that mostly gets as far as that level. Its capacity shows in a row
 * that mostly misses it. */
MemoryEvidence memory_fit_evidence(const MemoryFit *fit) {
  const MemoryModel *model = &fit->model;
  const bool *chased = model->series[CHASED_READS].costs.seen;
  const bool *sequential = model->series[SEQUENTIAL_READS].costs.seen;
  MemoryEvidence evidence = {.tlb2_hit = chased[TLB_MISS_COST], .walk = chased[TLB2_MISS_COST]};
  for (int i = 0; i < model->tlbs.count; i++)
    evidence.tlb_entries[i] = chased[model->tlbs.levels[i].miss_cost];

  CostTerm reaching = HIT_COST; /* The last cost paid on the way to this level. */
  for (int i = 0; i < model->caches.count; i++) {
    CostTerm missing = model->caches.levels[i].miss_cost;
    evidence.caches[i] = (LevelEvidence){.capacity = chased[missing] || sequential[missing],
                                         .latency = chased[reaching],
                                         .stream = sequential[reaching]};
    reaching = missing;
  }
  evidence.memory = (LevelEvidence){.latency = chased[reaching], .stream = sequential[reaching]};
  return evidence;
}

bool memory_fit_has_rows_for(const MemoryFit *fit, Setup setup) {
  const SoloSeries *series = &fit->model.series[series_kind(setup.pattern, setup.access)];
  Experiment alone = setup_alone(setup).experiment;
  for (size_t row = 0; row < series->count; row++)
    if (series->passes[row].setup.experiment == alone) return true;
  return false;
}
