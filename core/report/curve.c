#include "core/report/curve.h"

#include <math.h>
#include <stdio.h>

static int *coordinate_in(Setup *setup, Dimension along) {
  switch (along) {
  case ALONG_BYTES: return &setup->bytes;
  case ALONG_PAGES: return &setup->pages;
  default: return &setup->tasks;
  }
}

int point_coordinate(const Point *point, Dimension along) {
  Setup setup = point_setup(point);
  return *coordinate_in(&setup, along);
}

static bool lies_on(Curve curve, const Point *point) {
  int x = point_coordinate(point, curve.along);
  if (curve.to > 0 && (x < curve.from || x > curve.to)) return false;
  Setup curve_at_x = curve.setup;
  *coordinate_in(&curve_at_x, curve.along) = x;
  return setup_equal(curve_at_x, point_setup(point));
}

/* Along a curve, setups differ only in their coordinate, so that is what this orders them by. */
static int by_setup(const void *left, const void *right) {
  const Point *a = *(const Point *const *)left;
  const Point *b = *(const Point *const *)right;
  return setup_compare(&a->measurement->setup, &b->measurement->setup);
}

const Point **curve_points(const Source *source, Curve curve, size_t *count) {
  const Point **points = allocate(source->count, sizeof(const Point *));
  size_t found = 0;
  for (size_t i = 0; i < source->count; i++) {
    if (!lies_on(curve, &source->points[i])) continue;
    points[found] = &source->points[i];
    found++;
  }
  qsort(points, found, sizeof(const Point *), by_setup);
  *count = found;
  return points;
}

/* It is NAN for a point that has no pass alone to be set against. */
static double divisor_of(const Source *source, const Point *point, Scale scale) {
  switch (scale) {
  case PER_ACCESS: return point->accesses;
  case AGAINST_ALONE: return results_median_ns(source->results, setup_alone(point_setup(point)));
  default: return 1;
  }
}

void plot_curve(Plot *plot, Curve curve) {
  bool predicted = experiment_role(curve.setup.experiment) == ROLE_CHECK;
  char measured_label[96];
  char model_label[96];
  snprintf(measured_label, sizeof measured_label, "%s, measured", curve.label);
  snprintf(model_label, sizeof model_label, "%s, %s", curve.label,
           predicted ? "predicted" : "fitted");
  Series measured = {measured_label, curve.color, predicted ? STYLE_POINTS : STYLE_HOLLOW};
  Series model = {model_label, curve.color, predicted ? STYLE_LINE : STYLE_DASHED};

  size_t count;
  const Point **points = curve_points(plot->source, curve, &count);
  for (size_t i = 0; i < count; i++) {
    int x = point_coordinate(points[i], curve.along);
    double divisor = divisor_of(plot->source, points[i], curve.scale);
    if (divisor > 0) plot_point(plot, points[i], measured, model, x, divisor);
  }
  free(points);
  if (count == 0) return;

  plot_legend(plot, (Series){curve.label, curve.color, measured.style});
  if (predicted)
    plot->predicted = true;
  else
    plot->fitted = true;
}

int next_coordinate(const Source *source, Experiment experiment, Dimension along, int after) {
  int next = 0;
  for (size_t i = 0; i < source->count; i++) {
    const Point *point = &source->points[i];
    if (point_setup(point).experiment != experiment) continue;
    int x = point_coordinate(point, along);
    if (x > after && (next == 0 || x < next)) next = x;
  }
  return next;
}

static int ascending(const void *left, const void *right) {
  return *(const int *)left - *(const int *)right;
}

int count_coordinates(const Source *source, Experiment experiment, Dimension along) {
  int *all = allocate(source->count, sizeof *all);
  size_t count = 0;
  for (size_t i = 0; i < source->count; i++) {
    if (point_setup(&source->points[i]).experiment != experiment) continue;
    all[count] = point_coordinate(&source->points[i], along);
    count++;
  }
  qsort(all, count, sizeof *all, ascending);
  int different = 0;
  for (size_t i = 0; i < count; i++)
    if (i == 0 || all[i] != all[i - 1]) different++;
  free(all);
  return different;
}

/* Both curves are in order, so they are walked side by side, as in a merge. */
Slowdown curve_worst_slowdown(const Source *source, Curve curve, Setup baseline) {
  Curve baseline_curve = {.setup = baseline, .along = curve.along};
  size_t count;
  size_t baseline_count;
  const Point **points = curve_points(source, curve, &count);
  const Point **baselines = curve_points(source, baseline_curve, &baseline_count);

  Slowdown worst = {0};
  size_t i = 0;
  size_t j = 0;
  while (i < count && j < baseline_count) {
    int x = point_coordinate(points[i], curve.along);
    int baseline_x = point_coordinate(baselines[j], curve.along);
    if (x == baseline_x) {
      double baseline_ns = measured_ns(baselines[j]);
      double ratio = measured_ns(points[i]) / baseline_ns;
      if (isfinite(ratio) && ratio > worst.ratio)
        worst = (Slowdown){.point = points[i], .ratio = ratio, .baseline_ns = baseline_ns};
    }
    if (x <= baseline_x) i++;
    if (baseline_x <= x) j++;
  }
  free(points);
  free(baselines);
  return worst;
}
