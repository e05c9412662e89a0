#include "core/analysis/headlines.h"

#include <math.h>

static double syscall_ns(const Results *results) {
  return results_median_ns(results, (Setup){.experiment = EXPERIMENT_SYSCALL});
}

static double move_ns(const Results *results) {
  return results_median_ns(results, (Setup){.experiment = EXPERIMENT_MOVE});
}

static double thread_handoff_ns(const Results *results) {
  return results_handoff(results, PEER_THREAD).median_ns;
}

static double process_handoff_ns(const Results *results) {
  return results_handoff(results, PEER_PROCESS).median_ns;
}

static double round_trip_ns(const Results *results, Placement placement) {
  Setup trip = {.experiment = EXPERIMENT_PINGPONG, .peer = PEER_PROCESS, .placement = placement};
  return results_median_ns(results, trip);
}

static double same_core_ns(const Results *results) {
  return round_trip_ns(results, PLACEMENT_SAME);
}
static double cross_core_ns(const Results *results) {
  return round_trip_ns(results, PLACEMENT_CROSS);
}
static double unpinned_ns(const Results *results) { return round_trip_ns(results, PLACEMENT_FREE); }

static double chased_line_ns(const Results *results, int bytes) {
  Setup solo = {.experiment = EXPERIMENT_SOLO, .bytes = bytes, .pattern = PARAM_CHASE};
  return results_median_ns(results, solo) / results_accesses(results, solo);
}

static double small_set_ns(const Results *results) { return chased_line_ns(results, 16 * KIB); }
static double large_set_ns(const Results *results) { return chased_line_ns(results, 8 * MIB); }

static bool is_read_chase_ring(Setup setup) {
  return setup.experiment == EXPERIMENT_RING && setup.pattern == PARAM_CHASE &&
         setup.access == PARAM_READ;
}

/* Over the rings of chased reads, the most that taking turns slows a pass. It is not known if one
 * of them was disturbed, since that may have been the worst. */
static double worst_slowdown(const Results *results) {
  for (size_t i = 0; i < results->withheld_count; i++)
    if (results->withheld[i].disturbed && is_read_chase_ring(results->withheld[i].setup))
      return NAN;
  double worst = NAN; /* fmax passes over a NAN, here and where a ring has no solo row. */
  for (size_t i = 0; i < results->count; i++) {
    const Measurement *row = &results->measurements[i];
    Setup setup = row->setup;
    if (!is_read_chase_ring(setup)) continue;
    double alone_ns = results_median_ns(results, setup_alone(setup));
    worst = fmax(worst, row->ns.median / alone_ns);
  }
  return worst;
}

const Headline headlines[] = {
    {"syscall_ns", "System call", "ns", syscall_ns},
    {"thread_handoff_ns", "Thread hand-off", "ns", thread_handoff_ns},
    {"process_handoff_ns", "Process hand-off", "ns", process_handoff_ns},
    {"same_core_round_trip_ns", "Round trip, one core", "ns", same_core_ns},
    {"cross_core_round_trip_ns", "Round trip, two cores", "ns", cross_core_ns},
    {"unpinned_round_trip_ns", "Round trip, unpinned", "ns", unpinned_ns},
    {"move_ns", "Move to another core", "ns", move_ns},
    {"line_at_16kib_ns", "Chasing 16 KiB, per line", "ns", small_set_ns},
    {"line_at_8mib_ns", "Chasing 8 MiB, per line", "ns", large_set_ns},
    {"worst_ring_slowdown", "Worst slowdown in a ring", "×", worst_slowdown},
};
_Static_assert(COUNT(headlines) == HEADLINES, "HEADLINES counts the table");

double headline_round(double value) { return isfinite(value) ? round(value * 1000) / 1000 : NAN; }
