#include "core/analysis/band.h"

#include <math.h>

/* Rows lie half an octave apart, so this takes in one on each side. */
#define NEIGHBOURING_SIZES 1.5

/* In bytes or in pages, over all of a row's tasks. */
static double total_size(Setup setup) {
  Setup pass = setup_alone(setup);
  return (double)MAX(setup.tasks, 1) * (pass.bytes + pass.pages);
}

static bool is_same_pass(Setup a, Setup b) {
  Setup alone_a = setup_alone(a);
  Setup alone_b = setup_alone(b);
  return alone_a.experiment == alone_b.experiment && alone_a.pattern == alone_b.pattern &&
         alone_a.access == alone_b.access;
}

static bool is_about_as_large(Setup a, Setup b) {
  double ratio = total_size(a) / total_size(b);
  return fmax(ratio, 1 / ratio) <= NEIGHBOURING_SIZES;
}

/* A task that migrates also finds a core that has slept, and takes its lines from another. */
static bool is_neighbour(Setup check, Setup row) {
  if (!is_same_pass(check, row)) return false;
  bool migrates = check.experiment == EXPERIMENT_MIGRATE;
  switch (row.experiment) {
  case EXPERIMENT_SOLO:
  case EXPERIMENT_TLB_SOLO:
  case EXPERIMENT_FOOTPRINT: return is_about_as_large(check, row);
  case EXPERIMENT_IDLE_SOLO: return migrates && is_about_as_large(check, row);
  case EXPERIMENT_HANDOVER:
  case EXPERIMENT_IDLE_HANDOVER: return migrates;
  default: return false;
  }
}

static bool was_simulated(const Point *point, Role role) {
  return point->role == role && point->state == POINT_PREDICTED && point->predicted_ns > 0;
}

static void set_band(Point *check, const Point *points, size_t count) {
  double least_ratio = 1;
  double most_ratio = 1;
  bool has_neighbours = false;
  for (const Point *point = points; point < points + count; point++) {
    const Measurement *row = point->measurement;
    if (!was_simulated(point, ROLE_CALIBRATION)) continue;
    if (!is_neighbour(check->measurement->setup, row->setup)) continue;
    has_neighbours = true;
    least_ratio = fmin(least_ratio, row->ns.q1 / point->predicted_ns);
    most_ratio = fmax(most_ratio, row->ns.q3 / point->predicted_ns);
  }
  if (!has_neighbours) return;
  check->band_low_ns = check->low_ns * least_ratio;
  check->band_high_ns = check->high_ns * most_ratio;
}

void bands_set(Point *points, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (was_simulated(&points[i], ROLE_CHECK)) set_band(&points[i], points, count);
}
