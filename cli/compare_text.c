#include "cli/compare_text.h"

#include "cli/command.h"
#include "cli/table.h"
#include "core/formats/csv.h"
#include <math.h>
#include <string.h>

enum { WORST_SHOWN = 5 };

static Label time_or_dash(double ns) { return isnan(ns) ? (Label){"-"} : format_time(ns); }
static Label percent_or_dash(double share) {
  return isfinite(share) ? format_percent(share) : (Label){"-"};
}

static void print_title(const Results *results) {
  const char *label = results_label(results);
  Text title = {0};
  text_add(&title, "%s%s%s", label, *label ? ": " : "",
           json_text(results->machine, "cpu", "An undescribed machine"));
  for (const char *const *key = WORDS("arch", "os"); *key; key++)
    if (json_text(results->machine, *key, NULL))
      text_add(&title, ", %s", json_text(results->machine, *key, ""));
  char *line = on_one_line(title.data);
  printf("%s\nTypical spread of a row (interquartile range over median): %s\n", line,
         percent_or_dash(results_noise(results)).text);
  free(line);
  free(title.data);
}

static void print_handoffs(const Results *results) {
  static const int widths[] = {-18, 9, 22, 21, -1};
  bool titled = false;
  for (Peer peer = PEER_THREAD; peer <= PEER_PROCESS; peer++) {
    Handoff handoff = results_handoff(results, peer);
    if (isnan(handoff.median_ns)) continue;
    if (!titled) {
      puts("\nOne hand-off on one core, measured: (round trip − 2 × self-pipe) / 2");
      print_row(WORDS("", "median", "interquartile range", "switches a round trip"), widths);
    }
    titled = true;
    Text range = {0};
    text_add(&range, "%s to %s", format_time(handoff.q1_ns).text, format_time(handoff.q3_ns).text);
    Label switches = format_number(handoff.switches_per_round_trip);
    print_row(WORDS(peer == PEER_THREAD ? "Between threads" : "Between processes",
                    format_time(handoff.median_ns).text, range.data,
                    isnan(handoff.switches_per_round_trip) ? "not counted" : switches.text,
                    handoff.below_noise ? "below noise" : ""),
              widths);
    free(range.data);
  }
}

static void print_figures(const cJSON *figures) {
  if (figures) puts("\nThe machine, from calibration rows alone");
  const cJSON *figure;
  cJSON_ArrayForEach (figure, figures)
    print_row(WORDS(json_text(figure, "name", ""), json_text(figure, "text", ""),
                    json_text(figure, "source", "")),
              (int[]){-44, 10, -1});
}

static void print_scores(const Comparison *comparison) {
  static const int widths[] = {-44, 6, 7, 15};
  bool titled = false;
  for (ScoreKind kind = 0; kind < SCORES; kind++) {
    Score score = comparison_score(comparison, kind);
    if (!score.errors.count) continue;
    if (!titled) {
      puts("\nErrors. Check points are simulated blind; the shortcuts are for contrast");
      print_row(WORDS("", "points", "median", "90th percentile"), widths);
    }
    titled = true;
    print_row(WORDS(score.title, format_number((double)score.errors.count).text,
                    format_percent(score.errors.median).text,
                    format_percent(score.errors.p90).text),
              widths);
  }
}

static const int point_widths[] = {5, -9, -28, 9, 9, 7, -1};

static void print_point_titles(const char *title, const char *simulated) {
  printf("\n%s\n", title);
  print_row(WORDS("point", "", "", "measured", simulated, "error"), point_widths);
}

static void print_point(const Point *points, size_t index) {
  const Point *point = &points[index];
  Setup setup = point->measurement->setup;
  Text note = {0};
  text_add(&note, "%s%s", point->noisy ? " noisy" : "", point->reason ? " skipped: " : "");
  if (point->reason) text_add(&note, "%s", point->reason);
  if (point->low_ns < point->high_ns)
    text_add(&note, " band %s to %s", format_time(point->low_ns).text,
             format_time(point->high_ns).text);
  Label number;
  snprintf(number.text, sizeof number.text, "%zu", index);
  print_row(WORDS(number.text, experiment_names[setup.experiment], setup_describe(setup).text,
                  format_time(point->measurement->ns.median).text,
                  time_or_dash(point->predicted_ns).text, percent_or_dash(point->error).text,
                  note.data + (note.length > 0)),
            point_widths);
  free(note.data);
}

static void print_points(const Point *points, size_t count, Role role) {
  bool titled = false;
  for (size_t i = 0; i < count; i++) {
    if (points[i].role != role) continue;
    if (!titled && role == ROLE_CHECK) print_point_titles("Check points", "predicted");
    if (!titled && role == ROLE_CALIBRATION) print_point_titles("Calibration points", "fitted");
    titled = true;
    print_point(points, i);
  }
}

static void print_worst_points(const Point *points, size_t count) {
  bool *shown = allocate(count, sizeof *shown);
  for (int rank = 0; rank < WORST_SHOWN; rank++) {
    size_t worst = count;
    for (size_t i = 0; i < count; i++)
      if (!shown[i] && points[i].role == ROLE_CHECK &&
          fabs(points[i].error) > (worst == count ? 0 : fabs(points[worst].error)))
        worst = i;
    if (worst == count) break;
    if (rank == 0) print_point_titles("Where the model is most wrong", "predicted");
    print_point(points, worst);
    shown[worst] = true;
  }
  free(shown);
}

void print_comparison(const Comparison *comparison, bool every_point) {
  size_t count, skipped = 0;
  const Point *points = comparison_points(comparison, &count);
  print_title(comparison_results(comparison));
  print_handoffs(comparison_results(comparison));
  print_figures(comparison_figures(comparison));
  if (every_point) print_points(points, count, ROLE_CALIBRATION);
  if (every_point) print_points(points, count, ROLE_CHECK);
  print_scores(comparison);
  if (every_point) return;
  print_worst_points(points, count);
  for (size_t i = 0; i < count; i++) skipped += points[i].state == POINT_SKIPPED;
  if (skipped) printf("\n%zu of the points could not be simulated; --all says why.", skipped);
  printf("\n--all lists all %zu points, and --scenario POINT exports one for `switchlab run`.\n",
         count);
}

static int widest(const cJSON *rows, const char *key, int least) {
  const cJSON *row;
  cJSON_ArrayForEach (row, rows) least = MAX(least, (int)strnlen(json_text(row, key, ""), 48));
  return least;
}

static void print_submissions(const cJSON *rows) {
  const int widths[] = {
      -widest(rows, "path", 4), -widest(rows, "label", 5), -10, -6, 9, 9, 9, 6, -1};
  print_row(WORDS("File", "Label", "Platform", "Arch", "Syscall", "Hand-off", "Two cores", "Noise"),
            widths);
  const cJSON *row, *name;
  cJSON_ArrayForEach (row, rows) {
    const cJSON *figures = cJSON_GetObjectItem(row, "figures");
    const char *path = json_text(row, "path", ""), *twin = json_text(row, "same_samples_as", "");
    Text note = {0};
    text_add(&note, "%s%s", *twin ? "; same samples as " : "", twin);
    const cJSON *skipped = cJSON_GetObjectItem(row, "skipped");
    cJSON_ArrayForEach (name, skipped)
      text_add(&note, "%s %s", name == skipped->child ? "; skipped" : ",", name->valuestring);
    if (*json_text(row, "problem", ""))
      print_row(WORDS(path, "rejected"), widths);
    else
      print_row(
          WORDS(path, json_text(row, "label", ""), json_text(row, "platform", ""),
                json_text(row, "arch", ""), time_or_dash(json_value(figures, "syscall_ns")).text,
                time_or_dash(json_value(figures, "process_handoff_ns")).text,
                time_or_dash(json_value(figures, "cross_core_round_trip_ns")).text,
                percent_or_dash(json_value(row, "noise")).text, note.length ? note.data + 2 : ""),
          widths);
    free(note.data);
  }
  puts("\n  A hand-off is between processes on one core. Two cores is a whole round trip.");
}

static void print_group(const cJSON *group, const cJSON *figures) {
  static const int widths[] = {-26, 5, 9, 9, 9, 9, 9};
  const char *by = json_text(group, "by", "");
  if (strcmp(by, "all") == 0)
    puts("\nAll machines, without copies");
  else
    printf("\nBy %s: %s\n", by, json_text(group, "name", ""));
  print_row(WORDS("", "files", "least", "q1", "median", "q3", "most"), widths);
  const cJSON *figure, *item;
  cJSON_ArrayForEach (figure, figures) {
    const cJSON *spread =
        cJSON_GetObjectItem(cJSON_GetObjectItem(group, "figures"), json_text(figure, "name", ""));
    if (json_value(spread, "count") == 0) continue;
    bool timed = strcmp(json_text(figure, "unit", ""), "ns") == 0;
    print_cell(json_text(figure, "title", ""), widths[0]);
    int column = 1;
    cJSON_ArrayForEach (item, spread) {
      Label (*format)(double) = timed && column > 1 ? format_time : format_number;
      print_cell(format(item->valuedouble).text, widths[column++]);
    }
    putchar('\n');
  }
}

void print_class(const cJSON *class) {
  print_submissions(cJSON_GetObjectItem(class, "submissions"));
  const cJSON *group, *groups = cJSON_GetObjectItem(class, "groups");
  cJSON_ArrayForEach (group, groups) /* A group that holds everyone would only repeat the first. */
    if (group == groups->child || json_value(group, "count") < json_value(groups->child, "count"))
      print_group(group, cJSON_GetObjectItem(class, "figures"));
}

static void print_round_trip(const cJSON *row, const Results *results, const int *widths) {
  Setup trip = {EXPERIMENT_PINGPONG, .peer = strcmp(json_text(row, "peer", ""), "thread") != 0};
  Text ours = {0};
  for (; results && trip.placement <= PLACEMENT_FREE; trip.placement += PLACEMENT_FREE)
    text_add(&ours, "%s %s", time_or_dash(results_median_ns(results, trip)).text,
             trip.placement ? "unpinned" : "on one core, ");
  print_row(WORDS(json_text(row, "tool", ""), json_text(row, "peer", ""),
                  format_time(json_value(row, "ns")).text, "a round trip",
                  ours.data ? ours.data : ""),
            widths);
  free(ours.data);
}

static void print_switch(const cJSON *row, const Results *results, const int *widths) {
  double tasks = json_value(row, "tasks"), bytes = json_value(row, "bytes");
  double ours_ns = results ? results_switch_with_refill_ns(results, tasks, bytes) : NAN;
  Text setup = {0};
  text_add(&setup, "%g × %s", tasks, format_bytes(bytes).text);
  print_row(WORDS(json_text(row, "tool", ""), setup.data, format_time(json_value(row, "ns")).text,
                  "a switch", results ? time_or_dash(ours_ns).text : ""),
            widths);
  free(setup.data);
}

void print_benchmarks(const cJSON *benchmarks, const Results *results) {
  static const int widths[] = {-21, -12, 9, -12, -1};
  if (!benchmarks->child) return;
  printf("%sOther benchmarks\n", results ? "\n" : "");
  print_row(WORDS("", "", "theirs", "", results ? "the probe's" : ""), widths);
  const cJSON *row;
  cJSON_ArrayForEach (row, benchmarks)
    (cJSON_GetObjectItem(row, "peer") ? print_round_trip : print_switch)(row, results, widths);
}
