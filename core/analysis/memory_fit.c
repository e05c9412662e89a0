#include "core/analysis/memory_fit.h"

#include <math.h>

enum { MAX_ROUNDS = 4 };

/* The loss of a shape is the error that it leaves in the rows, and a little more for being
 * unlikely. Among shapes that fit equally well, these prefer the reported capacity, and LRU. */
#define LOSS_PER_DOUBLING 0.05
#define LOSS_UNLESS_LRU 0.02

/* A real level is at least this much faster than the next. Where the rows never leave the last
 * cache, the fit would otherwise spend that level on explaining a ripple in the curve. */
#define LEAST_SLOWDOWN 1.5
#define LOSS_WITHOUT_SLOWDOWN 2

#define WORTHWHILE_GAIN 1e-3 /* A shape must lower the loss by this much to replace another. */

/* What trying one shape takes from the budget, which is counted in simulated accesses. */
enum { WORK_PER_TRY = 200, WORK_PER_ROW = 20, CURVE_ACCESSES_PER_WORK = 2 };

/* A way of a cache may be larger than a page. Part of a line's set number then comes from its page
 * frame, which the kernel chose, and some sets get more lines than others. */
static void list_curves(MemoryFit *fit, FittedLevel *level) {
  bool scattered = !level->is_tlb && level->reported.sets > (uint32_t)model_page_lines(&fit->model);
  for (int i = 0; i < level->policy_count; i++) {
    PolicyCurves *curves = &level->policies[i];
    CurveKind kind = {
        .ways = level->reported.ways, .policy = curves->policy, .scattered = scattered};
    APPEND(fit->curves, fit->curve_count, (PendingCurve){level, kind, &curves->plain});
    if (!level->prefetches_pairs) continue;
    kind.paired = true;
    APPEND(fit->curves, fit->curve_count, (PendingCurve){level, kind, &curves->paired});
  }
}

static bool has_rows(const MemoryModel *model) {
  for (SeriesKind kind = 0; kind < SOLO_SERIES; kind++)
    if (model->series[kind].count > 0) return true;
  return false;
}

/* Levels take their turns from the largest to the smallest. */
static void list_levels(MemoryFit *fit, FittedHierarchy *hierarchy) {
  for (int index = hierarchy->count - 1; index >= 0; index--) {
    APPEND(fit->levels, fit->level_count, (LevelPlace){hierarchy, index});
    if (has_rows(&fit->model)) list_curves(fit, &hierarchy->levels[index]);
  }
}

void memory_fit_init(MemoryFit *fit, const Results *results, const Machine *textbook,
                     double clock_ns) {
  *fit = (MemoryFit){0};
  memory_model_init(&fit->model, results, textbook, clock_ns);
  /* TLBs go first: nothing reports their sizes, so they start furthest from the truth. */
  list_levels(fit, &fit->model.tlbs);
  list_levels(fit, &fit->model.caches);
}

void memory_fit_free(MemoryFit *fit) {
  memory_model_free(&fit->model);
  free(fit->curves);
  free(fit->levels);
}

static double loss_from_needless_caches(const MemoryModel *model) {
  const Costs *costs = &model->series[CHASED_READS].costs;
  double loss = 0;
  double hit_ns = costs->values[HIT_COST];
  for (int i = 0; i < model->caches.count; i++) {
    CostTerm miss = model->caches.levels[i].miss_cost;
    double miss_ns = hit_ns + costs->values[miss];
    if (costs->seen[miss] && miss_ns < LEAST_SLOWDOWN * hit_ns) loss += LOSS_WITHOUT_SLOWDOWN;
    hit_ns = miss_ns;
  }
  return loss;
}

/* Gives the level this shape, fits the costs to it and returns its loss. A TLB is judged by the
 * chased reads alone, since they hold the rows that show it. */
static double try_shape(MemoryModel *model, FittedLevel *level, CacheShape shape) {
  memory_model_set_shape(model, level, shape);
  double loss =
      level->is_tlb ? memory_model_fit_chased_reads(model) : memory_model_fit_costs(model);
  loss += loss_from_needless_caches(model);

  /* The square root stands in for a logarithm, which maths libraries round differently. */
  double ratio = shape_entries(shape) / shape_entries(level->reported);
  double factor_off = fmax(ratio, 1 / ratio);
  loss += LOSS_PER_DOUBLING * (sqrt(factor_off) - 1);
  if (shape.policy != POLICY_LRU) loss += LOSS_UNLESS_LRU;
  return loss;
}

static FittedLevel *level_at(LevelPlace place) { return &place.hierarchy->levels[place.index]; }

/* A level stays within its own bounds, and each level is at least twice the one above it. */
static bool is_allowed(LevelPlace place, double entries) {
  const FittedLevel *levels = place.hierarchy->levels;
  int i = place.index;
  if (entries < levels[i].least_entries || entries > levels[i].most_entries) return false;
  if (i > 0 && entries < 2 * shape_entries(levels[i - 1].shape)) return false;
  if (i + 1 < place.hierarchy->count && 2 * entries > shape_entries(levels[i + 1].shape))
    return false;
  return true;
}

/* Capacities are counted in steps of a miss curve, up or down from the reported one. */
typedef struct {
  int from, to, stride;
} Steps;

typedef struct {
  CacheShape shape;
  int step;
  double loss;
} Candidate;

/* Tries each policy at each of these capacities, and returns the best so far. */
static Candidate search(MemoryModel *model, LevelPlace place, Steps steps, Candidate best,
                        int64_t *budget) {
  FittedLevel *level = level_at(place);
  for (int step = steps.from; step <= steps.to; step += steps.stride) {
    double entries = shape_entries(level->reported) * ratio_of_steps(step);
    if (!is_allowed(place, entries)) continue;
    CacheShape shape = memory_model_shape_near(model, level, entries, level->reported.ways);
    for (int i = 0; i < level->policy_count; i++) {
      shape.policy = level->policies[i].policy;
      double loss = try_shape(model, level, shape);
      if (loss < best.loss - WORTHWHILE_GAIN)
        best = (Candidate){.shape = shape, .step = step, .loss = loss};
      *budget -= WORK_PER_TRY + WORK_PER_ROW * (int64_t)model->series[CHASED_READS].count;
    }
  }
  return best;
}

/* One level's turn: a search in half octaves over its whole range, and then in single steps around
 * the best of those. Returns whether the level found a better shape than it had. */
static bool improve(MemoryModel *model, LevelPlace place, int64_t *budget) {
  enum { HALF_OCTAVE = STEPS_PER_OCTAVE / 2, FARTHEST = 9 * STEPS_PER_OCTAVE };
  FittedLevel *level = level_at(place);
  Candidate present = {.shape = level->shape};
  present.loss = try_shape(model, level, present.shape);

  Steps wide = {.from = -FARTHEST, .to = FARTHEST, .stride = HALF_OCTAVE};
  Candidate rough = search(model, place, wide, (Candidate){.loss = INFINITY}, budget);
  Steps narrow = {.from = rough.step - HALF_OCTAVE, .to = rough.step + HALF_OCTAVE, .stride = 1};
  Candidate best = search(model, place, narrow, present, budget);

  memory_model_set_shape(model, level, best.shape);
  return best.loss < present.loss;
}

static void simulate_next_curve(MemoryFit *fit, int64_t *budget) {
  PendingCurve next = fit->curves[fit->curves_done];
  fit->curves_done++;
  *budget -= miss_curve_simulate(next.curve, next.kind) / CURVE_ACCESSES_PER_WORK;
  memory_model_set_shape(&fit->model, next.level, next.level->shape);
}

/* One level's new shape can change what is best for the others. So the turns go round until every
 * level has had one since the last change. */
bool memory_fit_step(MemoryFit *fit, int64_t *budget) {
  if (fit->curves_done < fit->curve_count) {
    simulate_next_curve(fit, budget);
    return false;
  }
  LevelPlace place = fit->levels[fit->turns % fit->level_count];
  fit->turns++;
  bool changed = improve(&fit->model, place, budget);
  if (changed) fit->settled_levels = 0;
  fit->settled_levels++;

  bool settled = fit->settled_levels == fit->level_count;
  bool out_of_rounds = fit->turns == MAX_ROUNDS * fit->level_count;
  if (!settled && !out_of_rounds) return false;
  memory_model_fit_costs(&fit->model); /* The last costs were for the last shape tried. */
  return true;
}
