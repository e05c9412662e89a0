#include "core/analysis/miss_curve.h"

#include "core/util/random.h"
#include <math.h>

enum { FIRST_STEP = -2 * STEPS_PER_OCTAVE, LAST_STEP = FIRST_STEP + CURVE_POINTS - 1 };
enum { WARMING_PASSES = 2, SEED = 1 };
enum { EVEN_LINES = 400, SCATTERED_LINES = 3000 }; /* Enough to average chance away. */

/* Maths libraries round pow differently, but all round sqrt alike. So the part of an octave is
 * built from a half, a quarter and an eighth of one, which are repeated square roots of 2. */
double ratio_of_steps(int steps) {
  int octaves = (int)floor((double)steps / STEPS_PER_OCTAVE);
  int steps_left = steps - octaves * STEPS_PER_OCTAVE;
  double ratio = ldexp(1, octaves);
  double root = 2;
  for (int part = STEPS_PER_OCTAVE / 2; part > 0; part /= 2) {
    root = sqrt(root);
    if (steps_left < part) continue;
    ratio *= root;
    steps_left -= part;
  }
  return ratio;
}

/* Lines 2n and 2n + 1 are a pair, so a line's partner differs from it in the lowest bit. */
static uint64_t partner_of(uint64_t line) { return line ^ 1; }

/* Where the kernel's choice of page frames might put a line. A pair shares a page, so it stays
 * together. The top bit is kept clear, as in any real address. */
static uint64_t scatter(uint32_t line) {
  uint64_t pair = scramble(line / 2) >> 2;
  return 2 * pair + line % 2;
}

/* The lines in the order that a pass visits them. Order matters only where a miss fetches a
 * partner, and then they are shuffled as they are added, by Fisher and Yates's method. */
static uint64_t *list_lines(uint32_t count, CurveKind kind) {
  uint64_t *lines = allocate(count, sizeof *lines);
  uint64_t random = SEED;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t place = kind.paired ? random_below(&random, i + 1) : i;
    lines[i] = lines[place];
    lines[place] = kind.scattered ? scatter(i) : i;
  }
  return lines;
}

/* Brings the line into the cache, and returns whether it was already there. */
static bool fetch(Cache *cache, uint64_t line) {
  if (cache_lookup(cache, line) != NO_SLOT) return true;
  cache_fill(cache, line, false);
  return false;
}

/* Returns the misses. */
static uint32_t run_pass(Cache *cache, const uint64_t *lines, uint32_t count, CurveKind kind) {
  uint32_t misses = 0;
  for (uint32_t i = 0; i < count; i++) {
    bool hit = fetch(cache, lines[i]);
    if (hit) continue;
    misses++;
    if (kind.paired) fetch(cache, partner_of(lines[i]));
  }
  return misses;
}

static double warm_miss_rate(CacheShape shape, uint32_t count, CurveKind kind) {
  Arena arena = {0};
  Cache cache;
  cache_init(&cache, shape, SEED, &arena);
  uint64_t *lines = list_lines(count, kind);
  for (int pass = 0; pass < WARMING_PASSES; pass++) run_pass(&cache, lines, count, kind);
  double misses = run_pass(&cache, lines, count, kind);
  free(lines);
  arena_free(&arena);
  return misses / count;
}

/* Each point gets a cache of its own, with just enough sets to hold a fair number of lines at that
 * ratio. Once every access misses, a larger working set can do no better, and is not simulated. */
int64_t miss_curve_simulate(MissCurve *curve, CurveKind kind) {
  int enough_lines = kind.scattered ? SCATTERED_LINES : EVEN_LINES;
  int64_t accesses = 0;
  for (int i = 0; i < CURVE_POINTS; i++) {
    if (i > 0 && curve->miss_rates[i - 1] == 1) {
      curve->miss_rates[i] = 1;
      continue;
    }
    double lines_per_set = kind.ways * ratio_of_steps(FIRST_STEP + i);
    CacheShape shape = {.sets = 2, .ways = kind.ways, .policy = kind.policy};
    while (shape.sets * lines_per_set < enough_lines) shape.sets *= 2;
    uint32_t lines = (uint32_t)(shape.sets * lines_per_set);
    curve->miss_rates[i] = warm_miss_rate(shape, lines, kind);
    accesses += (WARMING_PASSES + 1) * (int64_t)lines;
  }
  return accesses;
}

/* Below the curve's first point everything fits. Past its last, what still hits is in proportion to
 * the share that fits. Between two points, the curve is taken to be straight. */
double miss_curve_at(const MissCurve *curve, double ratio) {
  int octave_start = STEPS_PER_OCTAVE * ilogb(ratio);
  if (octave_start < FIRST_STEP) return 0;
  if (octave_start >= LAST_STEP) {
    double last_hit_rate = 1 - curve->miss_rates[CURVE_POINTS - 1];
    return 1 - last_hit_rate * ratio_of_steps(LAST_STEP) / ratio;
  }

  double one_step = ratio_of_steps(1);
  int step = octave_start;
  double step_ratio = ratio_of_steps(step);
  while (step + 1 < octave_start + STEPS_PER_OCTAVE && step_ratio * one_step <= ratio) {
    step++;
    step_ratio *= one_step;
  }
  double below = curve->miss_rates[step - FIRST_STEP];
  double above = curve->miss_rates[step + 1 - FIRST_STEP];
  return below + (above - below) * (ratio / step_ratio - 1) / (one_step - 1);
}
