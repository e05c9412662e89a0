/* The direct cost of a switch, beside a system call, which enters the kernel without one. */
#include "core/report/charts.h"

#include "core/report/plot.h"
#include <math.h>

/* Draws a row's time, divided into so many equal parts. Returns that, or NAN if there is no row. */
static double add_row_bar(Plot *plot, const char *name, Color color, Setup setup, int parts) {
  const Point *point = source_find(plot->source, setup);
  if (!point) return NAN;
  int x = plot_category(plot, name);
  plot_summary(plot, (Series){name, color, STYLE_BARS}, x, point->measurement->ns, parts);
  plot_count_measurement(plot, point->noisy);
  return measured_ns(point) / parts;
}

static double add_system_call_bar(Plot *plot) {
  Setup call = {.experiment = EXPERIMENT_SYSCALL};
  return add_row_bar(plot, "System call, no switch", COLOR_A, call, 1);
}

/* One way between two cores is half a round trip. Nothing can be taken off for the write and the
 * read, as they overlap with the other core's waking. */
static double add_one_way_bar(Plot *plot, const char *name, Placement placement) {
  Setup trip = {.experiment = EXPERIMENT_PINGPONG, .peer = PEER_PROCESS, .placement = placement};
  return add_row_bar(plot, name, COLOR_C, trip, 2);
}

static Handoff add_handoff_bar(Plot *plot, const char *name, Peer peer) {
  Handoff handoff = results_handoff(plot->source->results, peer);
  if (isnan(handoff.median_ns)) return handoff;
  int x = plot_category(plot, name);
  cJSON *bar = plot_dot(plot, (Series){name, COLOR_B, STYLE_BARS}, x, handoff.median_ns);
  dot_set_spread(bar, handoff.q1_ns, handoff.q3_ns);
  plot_count_measurement(plot, false);
  return handoff;
}

/* The two kinds of switch are said to differ only if their quartiles do not overlap. */
static void tell_process_switch(Text *sentence, Handoff process, Handoff thread, double call_ns) {
  text_add(sentence, "A process switch takes %s", format_time(process.median_ns).text);
  if (call_ns > 0)
    text_add(sentence, ", %s a system call", format_ratio(process.median_ns / call_ns).text);
  if (isnan(thread.median_ns)) return;

  bool overlap = process.q1_ns <= thread.q3_ns && thread.q1_ns <= process.q3_ns;
  double extra_ns = process.median_ns - thread.median_ns;
  if (overlap)
    text_add(sentence, " and, within the spread, the same as a thread switch");
  else
    text_add(sentence, " and %s %s than a thread switch", format_time(fabs(extra_ns)).text,
             extra_ns > 0 ? "more" : "less");
}

void chart_switch(const Source *source, cJSON *variants) {
  Plot plot = plot_begin(source, "The cost of a switch", (Axis){"Event"}, (Axis){"Time", AXIS_NS});
  cJSON_AddArrayToObject(plot.spec, "legend"); /* An empty one: the axis names every bar. */
  double call_ns = add_system_call_bar(&plot);
  Handoff thread = add_handoff_bar(&plot, "Thread switch", PEER_THREAD);
  Handoff process = add_handoff_bar(&plot, "Process switch", PEER_PROCESS);
  double wake_ns = add_one_way_bar(&plot, "Waking another core, one way", PLACEMENT_CROSS);
  double unpinned_ns = NAN; /* It stands in where tasks could not be pinned to two cores. */
  if (isnan(wake_ns))
    unpinned_ns = add_one_way_bar(&plot, "Unpinned hand-off, one way", PLACEMENT_FREE);

  Text *sentence = &plot.sentence;
  if (isnan(process.median_ns)) {
    sentence_add_time(sentence, "a system call", call_ns);
    sentence_add_time(sentence, "a thread switch", thread.median_ns);
  } else if (process.below_noise) {
    text_add(sentence, "A process switch is below the noise in this run (%s to %s)",
             format_time(process.q1_ns).text, format_time(process.q3_ns).text);
  } else {
    tell_process_switch(sentence, process, thread, call_ns);
  }
  sentence_add_time(sentence, "waking a task on another core", wake_ns);
  sentence_add_time(sentence, "handing over to an unpinned task", unpinned_ns);
  text_add(sentence, ".");
  plot_end(&plot, variants, "");
}
