#include "core/explain/price.h"

#include "core/explain/preset.h"
#include <math.h>
#include <stdio.h>

/* Half of the probe's pipe round trips, over all the placements that it could try. */
typedef struct {
  double fastest_ns;
  double slowest_ns;
  double tail_ns; /* The highest 90th percentile. */
  bool has_same_core;
  bool has_two_cores;
  bool has_unpinned;
} HalfTrips;

static HalfTrips find_half_trips(const Results *results) {
  HalfTrips trips = {.fastest_ns = NAN, .slowest_ns = NAN, .tail_ns = NAN};
  for (size_t i = 0; i < results->count; i++) {
    const Measurement *row = &results->measurements[i];
    if (row->setup.experiment != EXPERIMENT_PINGPONG) continue;
    if (row->setup.channel != CHANNEL_PIPE) continue;
    trips.fastest_ns = fmin(trips.fastest_ns, row->ns.median / 2);
    trips.slowest_ns = fmax(trips.slowest_ns, row->ns.median / 2);
    trips.tail_ns = fmax(trips.tail_ns, row->ns.p90 / 2);
    if (row->setup.placement == PLACEMENT_SAME) trips.has_same_core = true;
    if (row->setup.placement == PLACEMENT_CROSS) trips.has_two_cores = true;
    if (row->setup.placement == PLACEMENT_FREE) trips.has_unpinned = true;
  }
  return trips;
}

/* Unpinned tasks spread out if they can. The probe tries two cores whenever it can pin and has
 * them, so a file with one core's row and not that one is from a single CPU. */
static bool woke_an_idle_core(const HalfTrips *trips, const Results *results) {
  if (trips->has_two_cores) return true;
  double cpus = json_value(results->machine, "allowed_cpus");
  if (isnan(cpus)) cpus = json_value(results->machine, "cpus");
  if (isnan(cpus)) return trips->has_unpinned && !trips->has_same_core;
  return trips->has_unpinned && cpus > 1;
}

static bool price_results(const Results *results, Price *price) {
  HalfTrips trips = find_half_trips(results);
  if (isnan(trips.fastest_ns)) return false;
  *price = (Price){.low_ns = trips.fastest_ns, .high_ns = trips.slowest_ns, .measured = true};

  const char *spread = "";
  if (!woke_an_idle_core(&trips, results)) {
    price->high_ns = NAN;
  } else if (!trips.has_same_core && trips.has_two_cores != trips.has_unpinned) {
    price->high_ns = trips.tail_ns;
    spread = ": the median and 90th percentile of their one placement";
  }

  /* Half a trip also holds a write and a read. Where they hide the switch, they stay in. */
  const char *calls = ", with the pipe calls left in";
  double calls_ns = results_median_ns(results, (Setup){.experiment = EXPERIMENT_SELF_PIPE});
  if (calls_ns < price->low_ns) {
    price->low_ns -= calls_ns;
    price->high_ns -= calls_ns;
    calls = "";
  }
  snprintf(price->origin, sizeof price->origin, "measured, in your probe results%s%s", spread,
           calls);
  return true;
}

/* A range needs both its ends. This is the reason why one of them is withheld, or NULL. */
static const char *why_an_end_is_withheld(const Results *results) {
  HalfTrips trips = find_half_trips(results);
  for (size_t i = 0; i < results->withheld_count; i++) {
    Setup setup = results->withheld[i].setup;
    if (setup.experiment != EXPERIMENT_PINGPONG || setup.channel != CHANNEL_PIPE) continue;
    bool has_wake_up = trips.has_two_cores || trips.has_unpinned;
    bool end_stands = setup.placement == PLACEMENT_SAME ? trips.has_same_core : has_wake_up;
    if (!end_stands) return results->withheld[i].reason;
  }
  return NULL;
}

static void explain_assumption(Price *price, const char *preset, const Results *results,
                               const char *withheld_because) {
  Text origin = {0};
  text_add(&origin, "assumed, from the %s preset", preset);
  if (withheld_because) {
    text_add(&origin, ", since your results' round trips are withheld because ");
    text_add_shortened(&origin, withheld_because, MAX_REASON_BYTES);
  } else if (results) {
    text_add(&origin, ", since your results have no pipe round trip");
  }
  snprintf(price->origin, sizeof price->origin, "%s", origin.data);
  free(origin.data);
}

bool price_find(const Results *results, const char *preset, Price *price, Error *error) {
  const char *withheld_because = results ? why_an_end_is_withheld(results) : NULL;
  if (results && !withheld_because && price_results(results, price)) return true;
  if (!preset) preset = "textbook";
  double same_ns;
  double cross_ns;
  if (!preset_hand_offs(preset, &same_ns, &cross_ns, error)) return false;
  *price = (Price){.low_ns = same_ns, .high_ns = fmax(same_ns, cross_ns)};
  explain_assumption(price, preset, results, withheld_because);
  return true;
}
