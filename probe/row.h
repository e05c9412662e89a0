/* A point's visits, as a row of the results file. */
#pragma once

#include "probe/point.h"

/* Everything that the visits found, put together. */
typedef struct {
  double *samples_ns;
  double *companion_ns;
  size_t count;
  Switches switches;
  long operations;
  bool policy_refused;
} Samples;

Samples point_samples(const Point *point);
void samples_free(Samples *samples);

cJSON *point_row(const Point *point, bool switches_counted);
