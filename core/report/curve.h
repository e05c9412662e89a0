/* A curve is all the points whose setups differ in one number only, such as every size of working
 * set for four processes that chase pointers. */
#pragma once

#include "core/report/plot.h"

typedef enum { ALONG_BYTES, ALONG_PAGES, ALONG_TASKS } Dimension;

/* What is plotted: the time of a pass, that of one access, or the pass against the same one alone.
 */
typedef enum { PER_PASS, PER_ACCESS, AGAINST_ALONE } Scale;

typedef struct {
  Setup setup; /* Its number along the curve is ignored. */
  Dimension along;
  int from, to; /* With `to` above zero, only this range. */
  const char *label;
  Color color;
  Scale scale;
} Curve;

enum { MAX_CURVES = 6 }; /* In a plot, there is a colour for each. */

int point_coordinate(const Point *point, Dimension along);

/* In order along the curve. The caller frees the list. */
const Point **curve_points(const Source *source, Curve curve, size_t *count);

/* Calibration points are hollow, with a dashed fit. Check points are solid, with a solid
 * prediction. */
void plot_curve(Plot *plot, Curve curve);

/* The smallest number above `after` that an experiment's rows have along a dimension, or 0. */
int next_coordinate(const Source *source, Experiment experiment, Dimension along, int after);

/* How many different numbers an experiment's rows have along a dimension. */
int count_coordinates(const Source *source, Experiment experiment, Dimension along);

/* A point that is `ratio` times slower than its baseline. It is all zero if there is no point. */
typedef struct {
  const Point *point;
  double ratio;
  double baseline_ns;
} Slowdown;

#define NOTABLE_SLOWDOWN 1.15 /* A smaller one is not called an effect. */

/* Sets each point against the one at the same place on the baseline's curve. */
Slowdown curve_worst_slowdown(const Source *source, Curve curve, Setup baseline);
