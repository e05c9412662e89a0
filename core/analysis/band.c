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

static double predicted_per_access_ns(const Point *point) {
  return point->predicted_ns / point->accesses;
}

/* How far a neighbour's measurement lies from its simulated time, as a share of the check point's
 * prediction. A neighbour that is quicker per access passes on the same time, and not the same
 * ratio. Otherwise one that unexpectedly went to memory would stretch the band far past memory. */
static double deviation(const Point *check, const Point *neighbour, double measured_ns) {
  double difference_ns = (measured_ns - neighbour->predicted_ns) / neighbour->accesses;
  return difference_ns / fmax(predicted_per_access_ns(neighbour), predicted_per_access_ns(check));
}

static void set_band(Point *check, const Point *points, size_t count) {
  double lowest = 0;
  double highest = 0;
  bool has_neighbours = false;
  for (const Point *point = points; point < points + count; point++) {
    const Measurement *row = point->measurement;
    if (!was_simulated(point, ROLE_CALIBRATION)) continue;
    if (!is_neighbour(check->measurement->setup, row->setup)) continue;
    has_neighbours = true;
    lowest = fmin(lowest, deviation(check, point, row->ns.q1));
    highest = fmax(highest, deviation(check, point, row->ns.q3));
  }
  if (!has_neighbours) return;
  check->band_low_ns = check->low_ns * (1 + lowest);
  check->band_high_ns = check->high_ns * (1 + highest);
}

void bands_set(Point *points, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (was_simulated(&points[i], ROLE_CHECK)) set_band(&points[i], points, count);
}
