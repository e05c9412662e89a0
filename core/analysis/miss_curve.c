#include "core/analysis/miss_curve.h"

#include "core/hardware/prefetch.h"
#include "core/util/random.h"
#include <math.h>

#define FIRST_RATIO 0.25
#define LAST_RATIO 8.0
enum { WARMING_PASSES = 2, SEED = 1 };
enum { EVEN_LINES = 400, SCATTERED_LINES = 3000 }; /* Enough to average chance away. */

/* 2 to the powers 0, 1/8, 2/8 and so on. It is a table because maths libraries round pow
 * differently. */
static const double octave[STEPS_PER_OCTAVE + 1] = {
    1, 1.09050773, 1.18920712, 1.29683955, 1.41421356, 1.54221083, 1.68179283, 1.83400809, 2};

double ratio_of_steps(int steps) {
  int octaves = (int)floor((double)steps / STEPS_PER_OCTAVE);
  return ldexp(octave[steps - octaves * STEPS_PER_OCTAVE], octaves);
}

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
    uint32_t place = kind.pair_permille > 0 ? random_below(&random, i + 1) : i;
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
    if (pair_is_among(lines[i], kind.pair_permille)) fetch(cache, partner_of(lines[i]));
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
    double lines_per_set = kind.ways * FIRST_RATIO * ratio_of_steps(i);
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
  if (ratio < FIRST_RATIO) return 0;
  if (ratio >= LAST_RATIO) {
    double last_hit_rate = 1 - curve->miss_rates[CURVE_POINTS - 1];
    return 1 - last_hit_rate * LAST_RATIO / ratio;
  }

  const double *rates = curve->miss_rates;
  double within_octave = ratio / FIRST_RATIO;
  while (within_octave >= 2) {
    within_octave /= 2;
    rates += STEPS_PER_OCTAVE;
  }
  int step = 0;
  while (octave[step + 1] <= within_octave) step++;
  double share = (within_octave - octave[step]) / (octave[step + 1] - octave[step]);
  return rates[step] + (rates[step + 1] - rates[step]) * share;
}
