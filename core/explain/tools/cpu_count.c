/* The number of CPUs, from nproc or lscpu. vmstat gives shares of the machine, and this turns them
 * into cores.
 *
 *   $ nproc
 *   2 */
#include "core/explain/tool.h"

enum { MOST_CPUS = 1 << 16 };

static double read_cpus(const Line *line) {
  if (line_word_is(line, 0, "cpu(s):") && line->count == 2) return read_digits(line->words[1]);
  if (!line_runs(line, "nproc")) return NAN;
  Line below = {.rest = line->rest};
  return line_next(&below) && below.count == 1 ? read_digits(below.words[0]) : NAN;
}

/* "nproc; vmstat 1 10" may be piped in with no prompt. The number then stands by itself, at the top
 * of the paste and just above vmstat's header. */
static double read_bare_number(const Line *line) {
  Line below = {.rest = line->rest};
  if (line->span.start > 0 || line->count != 1 || !line_next(&below)) return NAN;
  return line_has(&below, "procs") ? read_digits(line->words[0]) : NAN;
}

static double read_line(const Line *line) {
  double cpus = read_cpus(line);
  take(&cpus, read_bare_number(line));
  return cpus >= 1 && cpus <= MOST_CPUS ? cpus : NAN;
}

static void cut(Span paste, Cuts *cuts) {
  for (Line line = {.rest = paste}; line_next(&line);)
    if (read_line(&line) > 0) cut_at(cuts, line.span);
}

static bool read_report(const Report *report, Evidence *evidence, Error *error) {
  (void)error;
  Line line = {.rest = report->text};
  line_next(&line);
  evidence->cpus = read_line(&line);
  evidence->scope = SCOPE_MACHINE;
  evidence->only_supports = true;
  return evidence->cpus > 0;
}

const Tool cpu_count_tool = {.format = "cpu-count",
                             .name = "nproc or lscpu",
                             .marks = WORDS("nproc", "cpu(s):", "procs"),
                             .cut = cut,
                             .read = read_report};
