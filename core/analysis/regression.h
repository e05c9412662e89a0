/* Finds the costs, none negative, that best explain measured times as sums of count × cost.
 *
 * Say one pass hits L1 throughout and takes 1 ns per access, and another misses it half the time
 * and takes 3 ns. Then a hit costs 1 ns, and a miss adds 4. Real rows are many and never quite
 * agree, so this finds the costs with the least sum of relative errors. Summing the errors, and not
 * their squares, keeps one disturbed row from dragging the rest. */
#pragma once

#include "core/util/basics.h"

enum { MAX_COSTS = 6 };

/* One row's equation: time = known + the sum of counts[i] × cost i. */
typedef struct {
  double counts[MAX_COSTS]; /* How often one access pays each cost, from 0 to 1. */
  double known;             /* A part of the time that is already explained. */
  double time;
  double weight; /* What one unit of error counts for: about 1 / time, and less for a noisy row. */
} Observation;

typedef struct {
  double values[MAX_COSTS];
  bool seen[MAX_COSTS]; /* Some row pays it on half its accesses. Otherwise it keeps its prior. */
  double loss;          /* The sum of the rows' weighted errors. */
} Costs;

/* A prior is the value that a cost is assumed to have when the rows do not show it. */
Costs regress(const Observation *rows, size_t count, const double priors[MAX_COSTS]);

double observation_predict(const Observation *row, const Costs *costs); /* Its time. */
