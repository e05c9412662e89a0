#include "core/analysis/memory_fit.h"

#include <math.h>
#include <string.h>

enum { MAX_ROWS = 128, MAX_ROUNDS = 4, CURVE_STEPS = STORES * FITTED_POLICIES * 2 };

/* Among fits that are equally good, these prefer the reported capacity, and LRU. */
#define LOSS_PER_DOUBLING 0.05
#define LOSS_UNLESS_LRU 0.02

/* Where the rows never leave the last cache, it must not be spent on a ripple in the curve. */
#define LEAST_STEP 1.5
#define LOSS_WITHOUT_STEP 2

static const Policy policies[FITTED_POLICIES] = {POLICY_LRU, POLICY_PLRU, POLICY_RANDOM};

/* In entries, and wide, because virtual machines misreport their caches. */
static const struct {
  double least, most;
} ranges[STORES] = {{128, 4096}, {1 << 10, 1 << 19}, {1 << 13, 1 << 21}, {16, 512}, {256, 16384}};

static double entries_of(CacheShape shape) { return (double)shape.sets * shape.ways; }

/* The nearest shape to a capacity. A cache's way spans whole pages, so that it can be sampled. */
static CacheShape shape_near(const MemoryFit *fit, StoreKind kind, double entries, uint32_t ways) {
  entries = fmin(fmax(entries, ranges[kind].least), ranges[kind].most);
  if (kind == STORE_TLB) return (CacheShape){1, (uint32_t)round(entries)};
  double unit = kind == STORE_TLB2 ? 4 : fit->page_lines;
  double sets = unit * fmax(round(entries / ways / unit), 1);
  return (CacheShape){(uint32_t)sets, (uint32_t)fmax(round(entries / sets), 1)};
}

static double positive(const cJSON *object, const char *key, double fallback) {
  double value = json_value(object, key);
  return value >= 1 && isfinite(value) ? value : fallback;
}

/* Whether the two CPUs that the probe used share this cache. */
static bool is_shared(const cJSON *machine, const cJSON *cache) {
  const char *pair = json_text(machine, "pair", "");
  double threads = ceil(positive(machine, "cpus", 1) / positive(machine, "cores", INFINITY));
  if (strcmp(pair, "distant") == 0) return false;
  return strcmp(pair, "smt") == 0 || positive(cache, "shared_by", 1) > fmax(threads, 1);
}

static void describe_stores(MemoryFit *fit, const Results *results, const Machine *textbook) {
  const cJSON *caches = cJSON_GetObjectItem(results->machine, "caches");
  int reported = cJSON_IsArray(caches) ? cJSON_GetArraySize(caches) : 0;
  for (StoreKind kind = 0; kind < STORES; kind++) {
    Store *store = &fit->stores[kind];
    bool tlb = kind >= STORE_TLB;
    const cJSON *cache =
        !tlb && (int)kind < reported ? cJSON_GetArrayItem(caches, (int)kind) : NULL;
    CacheShape assumed = tlb ? textbook->tlbs[kind - STORE_TLB] : textbook->caches[kind].shape;
    double bytes = positive(cache, "size_bytes", entries_of(assumed) * results->line_bytes);
    uint32_t ways = (uint32_t)fmin(positive(cache, "ways", assumed.ways), 32);
    store->present = kind != STORE_L3 || reported != 2;
    store->shared = !tlb && (cache ? is_shared(results->machine, cache) : kind == STORE_L3);
    store->shared |= !tlb && kind > STORE_L1 && store[-1].shared;
    store->shape = store->reported = shape_near(fit, kind, bytes / results->line_bytes, ways);
  }
}

static void add_row(MemoryFit *fit, const Results *results, const Measurement *row,
                    double clock_ns) {
  Setup setup = row->setup;
  Series *series = &fit->series[setup.pattern * 2 + setup.access];
  /* Below the clock's own time, a pass says nothing. */
  if (series->count == MAX_ROWS || row->ns.median < 2 * clock_ns || row->ns.median < 1) return;
  double accesses = results_accesses(results, setup), spread = row->ns.q3 - row->ns.q1;
  series->passes[series->count] =
      (SoloPass){accesses, setup.pages ? accesses : ceil(accesses / fit->page_lines),
                 setup.pages > 0, setup.flush};
  series->observations[series->count++] =
      (Observation){.time = (row->ns.median - clock_ns) / accesses,
                    .weight = accesses / (row->ns.median + fmin(spread, row->ns.median))};
}

static void set_priors(Series *series, int index, const Machine *textbook) {
  double before_ns = 0;
  for (int level = 0; level <= textbook->levels; level++) {
    const AccessCost *cost =
        level < textbook->levels ? &textbook->caches[level].cost : &textbook->memory;
    series->priors[level] = in_ns(cost->by[index / 2][index % 2]) - before_ns;
    before_ns += series->priors[level];
  }
  series->priors[miss_cost(STORE_TLB)] = in_ns(textbook->tlb2_hit);
  series->priors[miss_cost(STORE_TLB2)] = in_ns(textbook->walk - textbook->tlb2_hit);
}

void memory_fit_init(MemoryFit *fit, const Results *results, const Machine *textbook,
                     double clock_ns) {
  *fit = (MemoryFit){results->page_bytes / results->line_bytes, .stream_walk = 1};
  /* Solo rows fit equally well with and without it, so it goes by what x86 cores ship with. */
  fit->pair_prefetch = strcmp(json_text(results->machine, "arch", ""), "x86-64") == 0;
  describe_stores(fit, results, textbook);
  for (int i = 0; i < SERIES; i++) {
    Series *series = &fit->series[i];
    *series =
        (Series){allocate(MAX_ROWS, sizeof(SoloPass)), allocate(MAX_ROWS, sizeof(Observation))};
    set_priors(series, i, textbook);
    if (!fit->stores[STORE_L3].present)
      series->priors[miss_cost(STORE_L2)] += series->priors[miss_cost(STORE_L3)];
  }
  for (const Measurement *row = results->measurements; row < results->measurements + results->count;
       row++)
    if (row->setup.experiment == EXPERIMENT_SOLO || row->setup.experiment == EXPERIMENT_TLB_SOLO)
      add_row(fit, results, row, clock_ns);
}

void memory_fit_free(MemoryFit *fit) {
  for (int i = 0; i < SERIES; i++) {
    free(fit->series[i].passes);
    free(fit->series[i].observations);
  }
}

static bool is_sequential(int series) { return series / 2 == PARAM_SEQUENTIAL; }

static bool prefetches_pairs(const MemoryFit *fit, StoreKind kind) {
  return fit->pair_prefetch && (kind == STORE_L2 || kind == STORE_L3);
}

static double misses_in(const MemoryFit *fit, StoreKind kind, const SoloPass *pass,
                        bool sequential) {
  const Store *store = &fit->stores[kind];
  double entries = entries_of(store->shape);
  int policy = 0;
  while (policy + 1 < FITTED_POLICIES && policies[policy] != store->shape.policy) policy++;
  if (!store->present) return 0;
  bool paired = prefetches_pairs(fit, kind) && !sequential && !pass->line_a_page;
  const MissCurve *curve = &store->curves[policy][paired];
  if (kind < STORE_TLB) return miss_curve_at(curve, pass->accesses / entries);
  if (pass->flushed) return 1;
  /* A chase through every line meets pages at random, and then no policy beats any other. */
  if (!pass->line_a_page && !sequential) return fmax(1 - entries / pass->pages, 0);
  return miss_curve_at(curve, pass->pages / entries) * pass->pages / pass->accesses;
}

static void set_shape(MemoryFit *fit, StoreKind kind, CacheShape shape) {
  fit->stores[kind].shape = shape;
  for (int i = 0; i < SERIES; i++)
    for (size_t row = 0; row < fit->series[i].count; row++) {
      SoloPass *pass = &fit->series[i].passes[row];
      pass->misses[kind] = misses_in(fit, kind, pass, is_sequential(i));
    }
}

/* Only the first series, chased reads, has the rows that tell TLB costs from cache costs. */
static double fit_series(MemoryFit *fit, int index) {
  Series *series = &fit->series[index];
  for (size_t row = 0; row < series->count; row++) {
    Observation *observation = &series->observations[row];
    double reaching = observation->counts[HIT_COST] = 1;
    observation->known = 0;
    for (StoreKind kind = 0; kind < STORES; kind++) {
      reaching = fmin(kind == STORE_TLB ? 1 : reaching, series->passes[row].misses[kind]);
      if (index == 0 || kind < STORE_TLB)
        observation->counts[miss_cost(kind)] = reaching;
      else
        observation->known += reaching * fit->series[0].costs.values[miss_cost(kind)] *
                              (is_sequential(index) ? fit->stream_walk : 1);
    }
  }
  series->costs = regress(series->observations, series->count, series->priors);
  return series->costs.loss;
}

/* Independent loads are taken to overlap their TLB misses as much as they overlap their hits. */
static double fit_costs(MemoryFit *fit, int series_count) {
  double loss = 0;
  for (int i = 0; i < series_count; i++) loss += fit_series(fit, i);
  double chased = fit->series[0].costs.values[HIT_COST];
  double streamed = fit->series[2 * PARAM_SEQUENTIAL].costs.values[HIT_COST];
  if (series_count == SERIES && streamed < chased) fit->stream_walk = streamed / chased;
  return loss;
}

static double loss_from_flat_steps(const MemoryFit *fit) {
  const Costs *costs = &fit->series[0].costs;
  double hit_ns = costs->values[HIT_COST], loss = 0;
  for (StoreKind kind = STORE_L1; kind <= STORE_L3; kind++) {
    double miss_ns = hit_ns + costs->values[miss_cost(kind)];
    if (costs->seen[miss_cost(kind)] && miss_ns < LEAST_STEP * hit_ns) loss += LOSS_WITHOUT_STEP;
    hit_ns = miss_ns;
  }
  return loss;
}

static double loss_with(MemoryFit *fit, StoreKind kind, CacheShape shape) {
  set_shape(fit, kind, shape);
  double ratio = entries_of(shape) / entries_of(fit->stores[kind].reported);
  double loss = fit_costs(fit, kind < STORE_TLB ? SERIES : 1);
  return loss + loss_from_flat_steps(fit) + LOSS_PER_DOUBLING * (sqrt(fmax(ratio, 1 / ratio)) - 1) +
         (shape.policy == POLICY_LRU ? 0 : LOSS_UNLESS_LRU);
}

/* Each level is at least twice the one above it. */
static bool is_in_order(const MemoryFit *fit, StoreKind kind, double entries) {
  const Store *store = &fit->stores[kind];
  bool first = kind == STORE_L1 || kind == STORE_TLB;
  bool last = kind == STORE_L3 || kind == STORE_TLB2 || !store[1].present;
  return (first || entries >= 2 * entries_of(store[-1].shape)) &&
         (last || 2 * entries <= entries_of(store[1].shape));
}

typedef struct {
  CacheShape shape;
  int step;
  double loss;
} Choice;

static void try_steps(MemoryFit *fit, StoreKind kind, int from, int to, int stride, Choice *best,
                      int64_t *budget) {
  CacheShape reported = fit->stores[kind].reported;
  for (int step = from; step <= to; step += stride) {
    double entries = entries_of(reported) * ratio_of_steps(step);
    if (entries < ranges[kind].least || entries > ranges[kind].most ||
        !is_in_order(fit, kind, entries))
      continue;
    CacheShape shape = shape_near(fit, kind, entries, reported.ways);
    for (int policy = 0; policy < (kind == STORE_TLB ? 1 : FITTED_POLICIES); policy++) {
      shape.policy = policies[policy];
      double loss = loss_with(fit, kind, shape);
      if (loss < best->loss - 1e-3) *best = (Choice){shape, step, loss};
      *budget -= 20 * (int64_t)fit->series[0].count + 200;
    }
  }
}

/* In half octaves over the whole range, then finely around the best. */
static bool improve(MemoryFit *fit, StoreKind kind, int64_t *budget) {
  enum { COARSE = STEPS_PER_OCTAVE / 2, FARTHEST = 9 * STEPS_PER_OCTAVE };
  const Store *store = &fit->stores[kind];
  if (!store->present) return false;
  Choice coarse = {.loss = INFINITY},
         before = {store->shape, .loss = loss_with(fit, kind, store->shape)}, best = before;
  try_steps(fit, kind, -FARTHEST, FARTHEST, COARSE, &coarse, budget);
  try_steps(fit, kind, coarse.step - COARSE, coarse.step + COARSE, 1, &best, budget);
  set_shape(fit, kind, best.shape);
  return best.loss < before.loss;
}

static void simulate_curve(MemoryFit *fit, int step, int64_t *budget) {
  StoreKind kind = (StoreKind)(step / 2 / FITTED_POLICIES);
  int policy = step / 2 % FITTED_POLICIES, paired = step % 2;
  Store *store = &fit->stores[kind];
  bool scattered = kind < STORE_TLB && store->reported.sets > (uint32_t)fit->page_lines;
  if (!store->present || (kind == STORE_TLB && policy > 0) ||
      (paired && !prefetches_pairs(fit, kind)))
    return;
  CurveKind curve = {store->reported.ways, policies[policy], scattered, paired};
  *budget -= miss_curve_simulate(&store->curves[policy][paired], curve) / 2;
  set_shape(fit, kind, store->shape);
}

bool memory_fit_step(MemoryFit *fit, int64_t *budget) {
  /* TLBs first: nothing reports their sizes, so they start furthest from the truth. */
  static const StoreKind order[STORES] = {STORE_TLB2, STORE_TLB, STORE_L3, STORE_L2, STORE_L1};
  int step = fit->step++;
  if (step < CURVE_STEPS) {
    if (fit->series[0].count + fit->series[1].count + fit->series[2].count + fit->series[3].count)
      simulate_curve(fit, step, budget);
    return false;
  }
  fit->unchanged = improve(fit, order[step % STORES], budget) ? 1 : fit->unchanged + 1;
  if (fit->unchanged < STORES && fit->step < CURVE_STEPS + MAX_ROUNDS * STORES) return false;
  fit_costs(fit, SERIES);
  return true;
}
