/* GNU time -v, where each value follows its label.
 *
 *   Elapsed (wall clock) time (h:mm:ss or m:ss): 0:02.14
 *   Voluntary context switches: 805 */
#include "core/explain/commands.h"
#include "core/explain/tools/time_report.h"

#define TIMED "command being timed:"
#define USER "user time (seconds):"
#define SYSTEM "system time (seconds):"
#define ELAPSED "m:ss):"
#define MAJOR_FAULTS "i/o) page faults:"
#define VOLUNTARY "voluntary context switches:"
#define INVOLUNTARY "involuntary context switches:"

static void cut(Span paste, Cuts *cuts) {
  cut_at_labels(paste, cuts,
                WORDS(TIMED, USER, SYSTEM, ELAPSED, MAJOR_FAULTS, VOLUNTARY, INVOLUNTARY));
}

static Label read_command(const Line *line) {
  int label = line_find(line, WORDS("timed:"), 0);
  return span_name(span_trim(line_from_word(line, label + 1), "\""));
}

static bool read_report(const Report *report, Evidence *evidence, Error *error) {
  double user_s = NAN;
  for (Line line = {.rest = report->text}; line_next(&line);) {
    if (line_has(&line, TIMED) && !*evidence->title.text) evidence->title = read_command(&line);
    take(&user_s, read_clock(word_after(&line, USER).text));
    take(&evidence->system_s, read_clock(word_after(&line, SYSTEM).text));
    take(&evidence->elapsed_s, read_clock(word_after(&line, ELAPSED).text));
    take(&evidence->major_faults, read_count(word_after(&line, MAJOR_FAULTS).text));
    take(&evidence->voluntary, read_count(word_after(&line, VOLUNTARY).text));
    take(&evidence->involuntary, read_count(word_after(&line, INVOLUNTARY).text));
  }
  if (user_s >= 0 && isnan(evidence->voluntary) && isnan(evidence->involuntary))
    return fail(
        error,
        "GNU time's report stops before its counts of switches. Give all of it: " TIME_COMMAND);
  /* On Linux, exiting is itself a switch, so a true count is never zero. */
  if (evidence->voluntary + evidence->involuntary == 0) evidence->limits |= LIMIT_NONE_REPORTED;
  return finish_time_report(user_s, evidence, error);
}

const Tool gnu_time_tool = {.format = "gnu-time",
                            .name = "GNU time -v",
                            .marks = WORDS(VOLUNTARY),
                            .cut = cut,
                            .read = read_report};
