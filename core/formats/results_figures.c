/* Figures that follow from a results file by arithmetic alone. A row that the file lacks gives NAN,
 * which carries through to the figure. */
#include "core/formats/results.h"

#include <math.h>

#define NOISY_SPREAD 0.25

int results_accesses(const Results *results, Setup setup) {
  Setup pass = setup_alone(setup);
  if (pass.pages > 0) return pass.pages;
  return MAX(1, pass.bytes / results->line_bytes);
}

double results_noise(const Results *results) {
  if (results_lost_rows_to_disturbance(results)) return NAN;
  double *spreads = NULL;
  size_t count = 0;
  for (size_t i = 0; i < results->count; i++) {
    Summary ns = results->measurements[i].ns;
    if (ns.median > 0) APPEND(spreads, count, (ns.q3 - ns.q1) / ns.median);
  }
  double noise = count > 0 ? summarize(spreads, count).median : NAN;
  free(spreads);
  return noise;
}

bool measurement_is_noisy(const Measurement *measurement) {
  Summary ns = measurement->ns;
  return ns.q3 - ns.q1 > NOISY_SPREAD * ns.median;
}

/* A switch cannot be timed by itself, because the task that starts the clock is not there to stop
 * it. So two tasks pass a byte there and back through pipes. Each half of that round trip is a
 * write, a switch and a read. The self-pipe row times the write and the read with no switch
 * between, and the hand-off is what is left. Noise can make that negative, and it is reported as it
 * comes. */
Handoff results_handoff(const Results *results, Peer peer) {
  Setup round_trip = {.experiment = EXPERIMENT_PINGPONG,
                      .peer = peer,
                      .placement = PLACEMENT_SAME,
                      .channel = CHANNEL_PIPE};
  const Measurement *trip = results_find(results, round_trip);
  Setup calls = {.experiment = EXPERIMENT_SELF_PIPE};
  double calls_ns = results_median_ns(results, calls);
  if (!trip || isnan(calls_ns))
    return (Handoff){.q1_ns = NAN,
                     .median_ns = NAN,
                     .q3_ns = NAN,
                     .switches_per_round_trip = NAN,
                     .withheld_because = results_why_withheld(results, trip ? calls : round_trip)};

  Handoff handoff = {.q1_ns = trip->ns.q1 / 2 - calls_ns,
                     .median_ns = trip->ns.median / 2 - calls_ns,
                     .q3_ns = trip->ns.q3 / 2 - calls_ns,
                     .switches_per_round_trip = json_value(trip->row, "switches_per_sample")};
  handoff.below_noise = handoff.q1_ns <= 0;
  return handoff;
}

/* In lat_ctx, each process of a ring reads through an array on its turn, and the time of that read
 * alone is taken off. What remains is the hand-off, and whatever the read lost by taking turns. */
double results_switch_with_refill_ns(const Results *results, double tasks, double bytes) {
  double handoff_ns = results_handoff(results, PEER_PROCESS).median_ns;
  if (bytes == 0) return handoff_ns;
  bool tasks_in_range = tasks >= 0 && tasks <= RESULTS_MAX_TASKS;
  bool bytes_in_range = bytes > 0 && bytes <= RESULTS_MAX_BYTES;
  if (!tasks_in_range || !bytes_in_range) return NAN;

  Setup ring = {.experiment = EXPERIMENT_RING,
                .tasks = (int)tasks,
                .bytes = (int)bytes,
                .pattern = PARAM_SEQUENTIAL,
                .access = PARAM_READ};
  double ring_ns = results_median_ns(results, ring);
  double alone_ns = results_median_ns(results, setup_alone(ring));
  return handoff_ns + ring_ns - alone_ns;
}
