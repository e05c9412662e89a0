/* Charts of sharing a core: switch counters, many threads, and a neighbour. Nothing here is fitted
 * or predicted, so these rows have no typed setup, and their parameters are read from the file. */
#include "core/report/charts.h"

#include "core/report/plot.h"
#include <math.h>
#include <stdio.h>
#include <strings.h>

static const cJSON *params_of(const Measurement *row) {
  return cJSON_GetObjectItem(row->row, "params");
}

static bool has_param(const Measurement *row, const char *key, const char *word) {
  return strcasecmp(json_text(params_of(row), key, ""), word) == 0;
}

/* An experiment's first row with this parameter, and this placement unless that is NULL. */
static const Measurement *find_row(const Results *results, Experiment experiment, const char *key,
                                   const char *word, const char *placement) {
  for (size_t i = 0; i < results->count; i++) {
    const Measurement *row = &results->measurements[i];
    if (row->setup.experiment != experiment || !has_param(row, key, word)) continue;
    if (!placement || has_param(row, "placement", placement)) return row;
  }
  return NULL;
}

/* The median of a row's second list of times. NAN if it is absent or holds anything else. */
static double median_of(const Measurement *row, const char *key) {
  const cJSON *list = cJSON_GetObjectItem(row->row, key);
  double *values = NULL;
  size_t count = 0;
  bool all_numbers = true;
  const cJSON *item;
  cJSON_ArrayForEach (item, list) {
    double value = cJSON_GetNumberValue(item);
    if (!isfinite(value)) all_numbers = false;
    APPEND(values, count, value);
  }
  double median = all_numbers && count > 0 ? summarize(values, count).median : NAN;
  free(values);
  return median;
}

/* A bar for a row's samples, and on it a point for the median of its second list. */
static void add_row(Plot *plot, const char *name, const Measurement *row, const char *bar_label,
                    const char *point_label, const char *second_list) {
  int x = plot_category(plot, name);
  plot_summary(plot, (Series){bar_label, COLOR_A, STYLE_BARS}, x, row->ns, 1);
  plot_dot(plot, (Series){point_label, COLOR_INK, STYLE_POINTS}, x, median_of(row, second_list));
  plot_count_measurement(plot, measurement_is_noisy(row));
}

/* The kernel counts a switch as voluntary when the task blocked, and as involuntary when it could
 * have carried on. Four workloads show which is which. */

typedef struct {
  const char *param;
  const char *title;
  const char *phrase;
} CountedWorkload;

/* The first clause is a whole one, and the others lean on it: "Computing makes switches that are
 * 100% involuntary; sleeping, 100% voluntary". */
static void tell_counts(Text *sentence, const CountedWorkload *workload, double voluntary,
                        double involuntary) {
  bool first = sentence->length == 0;
  if (first)
    text_add(sentence, "%s", workload->title);
  else
    text_add(sentence, "; %s", workload->phrase);

  double total = voluntary + involuntary;
  if (total == 0) {
    text_add(sentence, " causes no switch");
    return;
  }
  const char *link = first ? " makes switches that are" : ",";
  const char *commoner = voluntary > involuntary ? "voluntary" : "involuntary";
  Label share = format_share(fmax(voluntary, involuntary), total);
  text_add(sentence, "%s %s %s", link, share.text, commoner);
}

static void add_counts(Plot *plot, const CountedWorkload *workload, const Measurement *row) {
  double seconds = row->ns.mean * (double)row->ns.count / 1e9;
  double voluntary = number_in(row->row, "voluntary") / seconds;
  double involuntary = number_in(row->row, "involuntary") / seconds;
  bool usable = voluntary >= 0 && involuntary >= 0 && isfinite(voluntary + involuntary);
  if (!usable) return;
  int x = plot_category(plot, workload->title);
  plot_dot(plot, (Series){"Voluntary", COLOR_A, STYLE_BARS}, x, voluntary);
  plot_dot(plot, (Series){"Involuntary", COLOR_B, STYLE_BARS}, x, involuntary);
  tell_counts(&plot->sentence, workload, voluntary, involuntary);
}

void chart_counters(const Source *source, cJSON *variants) {
  static const CountedWorkload workloads[] = {
      {"compute", "Computing", "computing"},
      {"sleep", "Sleeping", "sleeping"},
      {"pipe", "Waiting on a pipe", "waiting on a pipe"},
      {"yield", "Yielding", "yielding"},
  };
  Plot plot = plot_begin(source, "Voluntary and involuntary switches", (Axis){"Workload"},
                         (Axis){"Switches a second"});
  cJSON_AddTrueToObject(plot.spec, "stacked");
  for (size_t i = 0; i < COUNT(workloads); i++) {
    const Measurement *row =
        find_row(source->results, EXPERIMENT_COUNTERS, "workload", workloads[i].param, NULL);
    if (row) add_counts(&plot, &workloads[i], row);
  }
  text_add(&plot.sentence, ".");
  plot_end(&plot, variants, "");
}

/* Oversubscription: the same work on one core, split between more and more threads. */

static double threads_of(const Measurement *row) { return number_in(params_of(row), "threads"); }

static void tell_threads(Text *sentence, const Measurement *fewest, const Measurement *most) {
  double change = most->ns.median / fewest->ns.median - 1;
  text_add(sentence, "Split between %s threads instead of %s, the work takes %s %s time",
           format_number(threads_of(most)).text, format_number(threads_of(fewest)).text,
           format_percent(fabs(change)).text, change < 0 ? "less" : "more");
  double waiting_ns = median_of(most, "waiting_ns");
  if (!isnan(waiting_ns))
    text_add(sentence, ", and each thread waits %s for the core", format_time(waiting_ns).text);
  text_add(sentence, ".");
}

void chart_oversubscription(const Source *source, cJSON *variants) {
  enum { MAX_BARS = 8 };
  Plot plot = plot_begin(source, "The same work in more threads", (Axis){"Threads on one core"},
                         (Axis){"Time", AXIS_NS});
  const Measurement *fewest = NULL;
  const Measurement *most = NULL;
  int rows = 0;
  for (size_t i = 0; i < source->results->count; i++) {
    const Measurement *row = &source->results->measurements[i];
    if (row->setup.experiment != EXPERIMENT_OVERSUBSCRIBE) continue;
    double threads = threads_of(row);
    if (isnan(threads) || threads < 1) continue;
    char name[64];
    snprintf(name, sizeof name, "%s %s", format_number(threads).text,
             threads == 1 ? "thread" : "threads");
    rows++;
    if (rows <= MAX_BARS)
      add_row(&plot, name, row, "All the work", "A thread's wait for the core", "waiting_ns");
    if (!fewest || threads < threads_of(fewest)) fewest = row;
    if (!most || threads > threads_of(most)) most = row;
  }
  plot_admit_limit(&plot, MAX_BARS, rows, "thread counts");
  if (fewest && most && fewest->ns.median > 0) tell_threads(&plot.sentence, fewest, most);
  plot_end(&plot, variants, "");
}

/* A neighbour on the same core takes turns with a task, which adds to its wall time only. One that
 * evicts its cache lines, from any core, adds to its CPU time too. */

typedef struct {
  const char *company;
  const char *placement;
  const char *title;
  const char *phrase;
} Neighbour;

/* Returns the row, or NULL if the file has none. */
static const Measurement *add_neighbour(Plot *plot, const Neighbour *neighbour) {
  const Measurement *row = find_row(plot->source->results, EXPERIMENT_NEIGHBOUR, "company",
                                    neighbour->company, neighbour->placement);
  if (row) add_row(plot, neighbour->title, row, "Wall time", "CPU time", "cpu_ns");
  return row;
}

static void tell_neighbour(Text *sentence, const char *phrase, const Measurement *with,
                           const Measurement *alone) {
  double wall_ratio = with->ns.median / alone->ns.median;
  double cpu_ratio = median_of(with, "cpu_ns") / median_of(alone, "cpu_ns");
  text_add(sentence, "The worst neighbour %s: a pass then takes %s the wall time", phrase,
           format_ratio(wall_ratio).text);
  if (isfinite(cpu_ratio)) text_add(sentence, " and %s the CPU time", format_ratio(cpu_ratio).text);
  text_add(sentence, ".");
}

void chart_neighbour(const Source *source, cJSON *variants) {
  static const Neighbour nobody = {.company = "none", .title = "Alone"};
  static const Neighbour neighbours[] = {
      {"compute", "same", "Arithmetic on the same core", "computes on the same core"},
      {"memory", "same", "Memory traffic on the same core", "writes memory on the same core"},
      {"compute", "cross", "Arithmetic on another core", "computes on another core"},
      {"memory", "cross", "Memory traffic on another core", "writes memory on another core"},
  };
  Plot plot = plot_begin(source, "The same code with a neighbour", (Axis){"Neighbour"},
                         (Axis){"Time per pass", AXIS_NS});
  const Measurement *alone = add_neighbour(&plot, &nobody);
  const Measurement *worst = NULL;
  const char *worst_phrase = NULL;
  for (size_t i = 0; i < COUNT(neighbours); i++) {
    const Measurement *row = add_neighbour(&plot, &neighbours[i]);
    if (!row) continue;
    if (!worst || row->ns.median > worst->ns.median) {
      worst = row;
      worst_phrase = neighbours[i].phrase;
    }
  }
  if (alone && worst && alone->ns.median > 0)
    tell_neighbour(&plot.sentence, worst_phrase, worst, alone);
  plot_end(&plot, variants, "");
}
