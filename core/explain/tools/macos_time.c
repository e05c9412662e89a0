/* macOS time -l, where each value precedes its label.
 *
 *   2.50 real         0.40 user         0.10 sys
 *     10  voluntary context switches */
#include "core/explain/tools/time_report.h"

#define VOLUNTARY "voluntary context switches"
#define INVOLUNTARY "involuntary context switches"

/* With -p, each time has a line to itself, and follows its label. */
static double read_time(const Line *line, const char *label) {
  if (line->count == 2 && line_word_is(line, 0, label)) return read_clock(line->words[1]);
  return read_clock(line_word(line, line_find(line, WORDS(label), 0) - 1));
}

static double read_switches(const Line *line, const char *label) {
  if (line_has(line, "switches:")) return NAN; /* It is GNU's. */
  return read_count(word_before(line, label).text);
}

/* A report starts at its times, or at its counts if the times have been trimmed away. */
static void cut(Span paste, Cuts *cuts) {
  bool awaits_counts = false;
  for (Line line = {.rest = paste}; line_next(&line);) {
    bool has_times = read_time(&line, "real") >= 0;
    bool has_counts = read_switches(&line, VOLUNTARY) >= 0;
    if (has_times || (has_counts && !awaits_counts)) cut_at(cuts, line.span);
    if (has_times || has_counts) awaits_counts = has_times;
  }
}

static bool read_report(const Report *report, Evidence *evidence, Error *error) {
  double user_s = NAN;
  for (Line line = {.rest = report->text}; isnan(evidence->involuntary) && line_next(&line);) {
    take(&evidence->elapsed_s, read_time(&line, "real"));
    take(&user_s, read_time(&line, "user"));
    take(&evidence->system_s, read_time(&line, "sys"));
    take(&evidence->voluntary, read_switches(&line, VOLUNTARY));
    take(&evidence->involuntary, read_switches(&line, INVOLUNTARY));
  }
  evidence->system = SYSTEM_MACOS;
  return finish_time_report(user_s, evidence, error);
}

const Tool macos_time_tool = {.format = "macos-time",
                              .name = "macOS time -l",
                              .marks = WORDS(VOLUNTARY),
                              .cut = cut,
                              .read = read_report};
