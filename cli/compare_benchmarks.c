/* Other benchmarks' figures beside the probe's, for the terminal. */
#include "cli/compare_text.h"

#include "cli/table.h"
#include <stdio.h>
#include <string.h>

static const int widths[] = {-21, -12, 9, -12, -1};

/* perf bench does not say whether it was pinned, so it is set against both. */
static void print_round_trip(const cJSON *row, const Results *results) {
  const char *peer = json_text(row, "peer", "");
  Setup pinned = {.experiment = EXPERIMENT_PINGPONG,
                  .peer = strcmp(peer, "thread") == 0 ? PEER_THREAD : PEER_PROCESS,
                  .placement = PLACEMENT_SAME};
  Setup unpinned = pinned;
  unpinned.placement = PLACEMENT_FREE;
  Text ours = {0};
  if (results)
    text_add(&ours, "%s on one core, %s unpinned",
             time_or_dash(results_median_ns(results, pinned)).text,
             time_or_dash(results_median_ns(results, unpinned)).text);
  print_row(WORDS(json_text(row, "tool", ""), peer, format_time(json_value(row, "ns")).text,
                  "a round trip", ours.data ? ours.data : ""),
            widths);
  free(ours.data);
}

static void print_switch(const cJSON *row, const Results *results) {
  double tasks = json_value(row, "tasks");
  double bytes = json_value(row, "bytes");
  Label ours = {""};
  if (results) ours = time_or_dash(results_switch_with_refill_ns(results, tasks, bytes));
  Text setup = {0};
  text_add(&setup, "%g × %s", tasks, format_bytes(bytes).text);
  print_row(WORDS(json_text(row, "tool", ""), setup.data, format_time(json_value(row, "ns")).text,
                  "a switch", ours.text),
            widths);
  free(setup.data);
}

void print_benchmarks(const cJSON *benchmarks, const Results *results) {
  if (!benchmarks->child) return;
  printf("%sOther benchmarks\n", results ? "\n" : "");
  print_row(WORDS("", "", "theirs", "", results ? "the probe's" : ""), widths);
  const cJSON *row;
  cJSON_ArrayForEach (row, benchmarks) {
    if (cJSON_HasObjectItem(row, "peer"))
      print_round_trip(row, results);
    else
      print_switch(row, results);
  }
}
