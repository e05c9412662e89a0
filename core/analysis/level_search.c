#include "core/analysis/level_search.h"

#include <math.h>

/* The loss of a shape is the error that it leaves in the rows, and a little more for being
 * unlikely. Among shapes that fit equally well, these prefer the reported capacity, and the
 * simplest machine. */
#define LOSS_PER_DOUBLING 0.05
#define LOSS_PER_REFINEMENT 0.02 /* For a policy other than LRU, for a hash, and for traffic. */

/* A real level is at least this much faster than the next, or than memory. Where the rows never
 * leave the last cache, the fit would otherwise spend that level on explaining a ripple in the
 * curve. */
#define LEAST_SLOWDOWN 1.5
#define LEAST_MEMORY_SLOWDOWN 2
#define LOSS_WITHOUT_SLOWDOWN 2

#define WORTHWHILE_GAIN 1e-3 /* A shape must lower the loss by this much to replace another. */

/* What trying one shape takes from the budget, which is counted in simulated accesses. */
enum { WORK_PER_TRY = 200, WORK_PER_ROW = 20 };

static double loss_from_needless_caches(const MemoryModel *model) {
  const Costs *costs = &model->series[CHASED_READS].costs;
  double loss = 0;
  double hit_ns = costs->values[HIT_COST];
  for (int i = 0; i < model->caches.count; i++) {
    CostTerm miss = model->caches.levels[i].miss_cost;
    double miss_ns = hit_ns + costs->values[miss];
    double least_slowdown = i == model->caches.count - 1 ? LEAST_MEMORY_SLOWDOWN : LEAST_SLOWDOWN;
    if (costs->seen[miss] && miss_ns < least_slowdown * hit_ns) loss += LOSS_WITHOUT_SLOWDOWN;
    hit_ns = miss_ns;
  }
  return loss;
}

/* Gives the level this shape, fits the costs to it and returns its loss. A TLB is judged by the
 * chased reads alone, since they hold the rows that show it. */
static double try_shape(MemoryModel *model, FittedLevel *level, CacheShape shape) {
  level->shape = shape;
  double loss =
      level->is_tlb ? memory_model_fit_chased_reads(model) : memory_model_fit_costs(model);
  loss += loss_from_needless_caches(model);

  /* The square root stands in for a logarithm, which maths libraries round differently. */
  double ratio = shape_entries(shape) / shape_entries(level->reported);
  double factor_off = fmax(ratio, 1 / ratio);
  loss += LOSS_PER_DOUBLING * (sqrt(factor_off) - 1);
  if (shape.policy != POLICY_LRU) loss += LOSS_PER_REFINEMENT;
  if (shape.hashed) loss += LOSS_PER_REFINEMENT;
  if (model->turnover_ns > 0) loss += LOSS_PER_REFINEMENT;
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

/* Capacities are counted in steps of a miss curve, up or down from the reported one. Turnovers are
 * counted in the same steps, up from the shortest. */
typedef struct {
  int from, to, stride;
} StepRange;

enum { HALF_OCTAVE = STEPS_PER_OCTAVE / 2 };
#define SHORTEST_TURNOVER_NS 250e3

static StepRange half_octaves(int from_octave, int to_octave) {
  return (StepRange){from_octave * STEPS_PER_OCTAVE, to_octave * STEPS_PER_OCTAVE, HALF_OCTAVE};
}

static StepRange single_steps_around(int step) {
  return (StepRange){step - HALF_OCTAVE + 1, step + HALF_OCTAVE - 1, 1};
}

typedef struct {
  CacheShape shape;
  double turnover_ns;
  int capacity_step, turnover_step;
  double loss;
} Candidate;

/* One level's turn. */
typedef struct {
  MemoryModel *model;
  LevelPlace place;
  Candidate best;
  int64_t *budget;
} Turn;

static void consider(Turn *turn, Candidate candidate) {
  MemoryModel *model = turn->model;
  model->turnover_ns = candidate.turnover_ns;
  candidate.loss = try_shape(model, level_at(turn->place), candidate.shape);
  if (candidate.loss < turn->best.loss - WORTHWHILE_GAIN) turn->best = candidate;
  *turn->budget -= WORK_PER_TRY + WORK_PER_ROW * (int64_t)model->series[CHASED_READS].count;
}

/* Gives the candidate the capacity at this step, unless the level may not have it. */
static bool set_capacity(const Turn *turn, int step, Candidate *candidate) {
  const FittedLevel *level = level_at(turn->place);
  double entries = shape_entries(level->reported) * ratio_of_steps(step);
  if (!is_allowed(turn->place, entries)) return false;
  candidate->shape = memory_model_shape_near(turn->model, level, entries, level->reported.ways);
  candidate->capacity_step = step;
  return true;
}

static void try_policies(Turn *turn, StepRange capacities, double turnover_ns) {
  const FittedLevel *level = level_at(turn->place);
  Candidate candidate = {.turnover_ns = turnover_ns};
  for (int step = capacities.from; step <= capacities.to; step += capacities.stride) {
    if (!set_capacity(turn, step, &candidate)) continue;
    for (int i = 0; i < level->policy_count; i++) {
      candidate.shape.policy = level->policies[i].policy;
      candidate.shape.hashed = level->policies[i].hashed;
      consider(turn, candidate);
    }
  }
}

/* Outside lines take the place of the oldest, so a cache with traffic is taken to be LRU. */
static void try_turnovers(Turn *turn, StepRange capacities, StepRange turnovers) {
  Candidate candidate = {0};
  for (int step = capacities.from; step <= capacities.to; step += capacities.stride) {
    if (!set_capacity(turn, step, &candidate)) continue;
    for (int rate = turnovers.from; rate <= turnovers.to; rate += turnovers.stride) {
      candidate.turnover_step = rate;
      candidate.turnover_ns = SHORTEST_TURNOVER_NS * ratio_of_steps(rate);
      consider(turn, candidate);
    }
  }
}

/* Each search goes in half octaves over its whole range, and then in single steps around the best
 * of those. */
static void search_policies(Turn *turn, double turnover_ns) {
  enum { FARTHEST_OCTAVES = 9 };
  Turn rough = *turn;
  rough.best.loss = INFINITY;
  try_policies(&rough, half_octaves(-FARTHEST_OCTAVES, FARTHEST_OCTAVES), turnover_ns);
  try_policies(turn, single_steps_around(rough.best.capacity_step), turnover_ns);
}

/* A larger cache with more traffic looks much like a smaller one with less, so the two are searched
 * together. Quick and slow passes tell them apart, as do the decay rows. */
static void search_traffic(Turn *turn) {
  enum { OCTAVES_SMALLER = 5, OCTAVES_LARGER = 1, TURNOVER_OCTAVES = 10 };
  Turn rough = *turn;
  rough.best.loss = INFINITY;
  try_turnovers(&rough, half_octaves(-OCTAVES_SMALLER, OCTAVES_LARGER),
                half_octaves(0, TURNOVER_OCTAVES));
  try_turnovers(turn, single_steps_around(rough.best.capacity_step),
                single_steps_around(rough.best.turnover_step));
}

static void adopt(const Turn *turn) {
  level_at(turn->place)->shape = turn->best.shape;
  turn->model->turnover_ns = turn->best.turnover_ns;
}

/* How much traffic a pass meets depends on the costs, which are what a try finds. So every try in a
 * turn takes the costs of the best machine so far. */
static void set_pace(Turn *turn) {
  MemoryModel *model = turn->model;
  adopt(turn);
  memory_model_fit_costs(model);
  for (SeriesKind kind = 0; kind < SOLO_SERIES; kind++)
    model->series[kind].earlier_costs = model->series[kind].costs;
  turn->best.loss = try_shape(model, level_at(turn->place), turn->best.shape);
}

static bool is_last_cache(const MemoryModel *model, LevelPlace place) {
  return place.hierarchy == &model->caches && place.index == model->caches.count - 1;
}

bool level_search(MemoryModel *model, LevelPlace place, int64_t *budget) {
  Candidate present = {.shape = level_at(place)->shape, .turnover_ns = model->turnover_ns};
  Turn turn = {.model = model, .place = place, .best = present, .budget = budget};
  turn.best.loss = try_shape(model, level_at(place), present.shape);
  if (is_last_cache(model, place)) {
    search_policies(&turn, 0);
    set_pace(&turn);
    search_traffic(&turn);
  } else {
    search_policies(&turn, present.turnover_ns);
  }
  adopt(&turn);
  CacheShape found = turn.best.shape;
  return shape_entries(found) != shape_entries(present.shape) ||
         found.policy != present.shape.policy || found.hashed != present.shape.hashed ||
         turn.best.turnover_ns != present.turnover_ns;
}
