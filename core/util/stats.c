#include "core/util/stats.h"

#include "core/util/basics.h"
#include <string.h>

static int ascending(const void *a, const void *b) {
  double x = *(const double *)a;
  double y = *(const double *)b;
  if (x < y) return -1;
  if (x > y) return 1;
  return 0;
}

/* The value that lies this fraction of the way along the sorted samples. Where that falls between
 * two of them, it is read off the straight line that joins them. */
static double quantile(const double *sorted, size_t count, double fraction) {
  double position = fraction * (double)(count - 1);
  size_t below = (size_t)position;
  size_t above = MIN(below + 1, count - 1);
  double past_below = position - (double)below;
  return sorted[below] + past_below * (sorted[above] - sorted[below]);
}

Summary summarize(const double *samples, size_t count) {
  if (count == 0) return (Summary){0};
  double *sorted = allocate(count, sizeof *sorted);
  memcpy(sorted, samples, count * sizeof *sorted);
  qsort(sorted, count, sizeof *sorted, ascending);
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += sorted[i];
  Summary summary = {.count = count,
                     .min = sorted[0],
                     .q1 = quantile(sorted, count, 0.25),
                     .median = quantile(sorted, count, 0.5),
                     .q3 = quantile(sorted, count, 0.75),
                     .p90 = quantile(sorted, count, 0.9),
                     .p99 = quantile(sorted, count, 0.99),
                     .max = sorted[count - 1],
                     .mean = sum / (double)count};
  free(sorted);
  return summary;
}
