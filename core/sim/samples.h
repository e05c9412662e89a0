/* The times that `stop` and `reply` record, in bounded memory that covers the whole run.
 *
 * Up to a limit, every sample is kept. After that they are taken in consecutive groups, and one
 * member stands for each group. It is chosen at random, because a fixed choice could fall in step
 * with the program and see only one task's samples. Groups double in size as often as needed. */
#pragma once

#include "core/util/basics.h"
#include "core/util/stats.h"
#include "core/util/time.h"

enum { MAX_SAMPLES = 1 << 20 };

/* What is known exactly, however many there are. Start from {0}. */
typedef struct {
  uint64_t count;
  Time min, max, last;
  double sum_ns;
} SampleTotals;

void sample_totals_add(SampleTotals *totals, Time sample);

/* Start from {.group_size = 1}. */
typedef struct {
  double *ns; /* One for each group, in order. */
  size_t count;
  uint64_t group_size;
} Samples;

void samples_add(Samples *samples, uint64_t position, Time sample); /* Positions count from 0. */

/* A copy of at most `most`, spread evenly over the run's first `so_far`. The caller frees `ns`. */
Samples samples_spread(const Samples *samples, uint64_t so_far, size_t most);

/* The quartiles and percentiles come from a spread of at most `most`, and `count` is its size. The
 * least, the greatest and the mean are exact. */
Summary samples_summarize(const Samples *samples, const SampleTotals *totals, size_t most);
