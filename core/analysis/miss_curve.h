/* A miss-ratio curve: how often a cache misses on repeated passes over a working set, by the ratio
 * of that set's size to the cache's.
 *
 * The shape depends on the ways and the replacement policy, and hardly on the capacity. So a curve
 * is simulated once, on a small copy of the simulator's own cache, and the fit can then try any
 * capacity by looking it up. */
#pragma once

#include "core/hardware/cache.h"

/* Ratios run from a quarter to eight, in equal steps on a log scale. An octave is a doubling. */
enum { STEPS_PER_OCTAVE = 8, CURVE_POINTS = 5 * STEPS_PER_OCTAVE + 1 };

typedef struct {
  double miss_rates[CURVE_POINTS];
} MissCurve;

/* 2 to the power of steps / STEPS_PER_OCTAVE, to the same bit in every build. */
double ratio_of_steps(int steps);

typedef struct {
  uint32_t ways;
  Policy policy;
  bool scattered; /* Page placement or a hash picks the sets. Otherwise lines fill them evenly. */
  int pair_permille; /* In a chase, the share of misses that also fetch the line's partner. */
} CurveKind;

int64_t miss_curve_simulate(MissCurve *curve, CurveKind kind); /* Returns the accesses made. */
double miss_curve_at(const MissCurve *curve, double ratio);
