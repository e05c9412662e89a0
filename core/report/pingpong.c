/* The round trips behind the cost of a switch, and perf bench's figure for them. */
#include "core/report/charts.h"

#include "core/report/plot.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct {
  const char *title;
  const char *phrase;
} placements[PLACEMENTS] = {
    [PLACEMENT_SAME] = {"One core", "on one core"},
    [PLACEMENT_CROSS] = {"Two cores", "across two cores"},
    [PLACEMENT_FREE] = {"Unpinned", "unpinned"},
};

/* perf bench does not say whether it was pinned, so the sentence names the nearest placement. */
static void tell_perf_bench(Plot *plot, Peer peer, double ns) {
  const char *nearest = NULL;
  double least_gap_ns = INFINITY;
  for (Placement placement = 0; placement < PLACEMENTS; placement++) {
    Setup trip = {.experiment = EXPERIMENT_PINGPONG, .peer = peer, .placement = placement};
    double gap_ns = fabs(results_median_ns(plot->source->results, trip) - ns);
    if (gap_ns < least_gap_ns) {
      least_gap_ns = gap_ns;
      nearest = placements[placement].phrase;
    }
  }
  text_add(&plot->sentence, " perf bench reports %s", format_time(ns).text);
  if (nearest) text_add(&plot->sentence, ", nearest to the probe's figure %s", nearest);
  text_add(&plot->sentence, ".");
}

/* Each of its figures gets a bar, and the first gets a sentence. */
static void add_perf_bench(Plot *plot) {
  Series bars = {"perf bench's own figure", COLOR_D, STYLE_BARS};
  int count = 0;
  const cJSON *figure;
  cJSON_ArrayForEach (figure, plot->source->benchmarks) {
    if (!benchmark_is_from(figure, "perf bench")) continue;
    count++;
    if (count > MAX_BENCHMARK_FIGURES) continue;
    double ns = number_in(figure, "ns");
    bool threads = strcmp(json_text(figure, "peer", ""), "thread") == 0;
    int x = plot_category(plot, threads ? "perf bench, threads" : "perf bench, processes");
    plot_dot(plot, bars, x, ns);
    if (count == 1) tell_perf_bench(plot, threads ? PEER_THREAD : PEER_PROCESS, ns);
  }
  plot_admit_limit(plot, MAX_BENCHMARK_FIGURES, count, "figures from perf bench");
}

/* Returns the round trip's time, or NAN if it was not measured. */
static double add_round_trip(Plot *plot, Setup trip) {
  const Point *point = source_find(plot->source, trip);
  if (!point) return NAN;
  char name[48];
  snprintf(name, sizeof name, "%s, %s", placements[trip.placement].title, peer_plural(trip.peer));
  Series measured = {"Measured", COLOR_A, STYLE_BARS};
  Series fitted = {"Fitted", COLOR_INK, STYLE_CROSS};
  int x = plot_category(plot, name);
  plot_point(plot, point, measured, fitted, x, 1);
  return measured_ns(point);
}

/* Draws the threads and the processes. Returns the processes' time, or else the threads'. */
static double add_placement(Plot *plot, SetupChannel channel, Placement placement) {
  Setup trip = {.experiment = EXPERIMENT_PINGPONG, .placement = placement, .channel = channel};
  trip.peer = PEER_THREAD;
  double threads_ns = add_round_trip(plot, trip);
  trip.peer = PEER_PROCESS;
  double processes_ns = add_round_trip(plot, trip);
  return isnan(processes_ns) ? threads_ns : processes_ns;
}

static void plot_channel(const Source *source, cJSON *variants, SetupChannel channel,
                         const char *name) {
  Plot plot = plot_begin(source, "Ping-pong", (Axis){"Placement"}, (Axis){"A round trip", AXIS_NS});
  double same_ns = add_placement(&plot, channel, PLACEMENT_SAME);
  double cross_ns = add_placement(&plot, channel, PLACEMENT_CROSS);
  double unpinned_ns = add_placement(&plot, channel, PLACEMENT_FREE);

  Text *sentence = &plot.sentence;
  if (same_ns > 0 && cross_ns > 0) {
    text_add(sentence, "A round trip takes %s on one core and %s across two, %s as long.",
             format_time(same_ns).text, format_time(cross_ns).text,
             format_ratio(cross_ns / same_ns).text);
  } else if (plot.shown > 0) {
    sentence_add_time(sentence, "a round trip on one core", same_ns);
    sentence_add_time(sentence, "a round trip across two cores", cross_ns);
    sentence_add_time(sentence, "an unpinned round trip", unpinned_ns);
    text_add(sentence, ".");
  }
  if (channel == CHANNEL_PIPE) add_perf_bench(&plot);
  plot_end(&plot, variants, name);
}

void chart_pingpong(const Source *source, cJSON *variants) {
  plot_channel(source, variants, CHANNEL_PIPE, "Pipe");
  plot_channel(source, variants, CHANNEL_CONDVAR, "Condition variable");
}
