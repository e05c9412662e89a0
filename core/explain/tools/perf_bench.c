/* perf bench sched pipe. One op is a round trip.
 *
 *   # Executed 1000000 pipe operations between two processes
 *          4.812000 usecs/op */
#include "core/explain/tool.h"

#define RUNNING "# running "
#define EXECUTED "# executed "
#define RESULT "usecs/op"

static bool names_a_benchmark(const Line *line) {
  return line_has(line, RUNNING) || line_has(line, EXECUTED) || line_has(line, "perf bench ") ||
         line_has(line, "pipe operations");
}

/* A report is a result, from the last line above it that says which benchmark ran. Results with no
 * such line between them share one, as a header. */
static void cut(Span paste, Cuts *cuts) {
  bool is_fresh = false;
  for (Line line = {.rest = paste}; line_next(&line);) {
    if (names_a_benchmark(&line)) {
      cuts->header = line.span;
      is_fresh = true;
    } else if (line_has(&line, RESULT)) {
      cut_at(cuts, is_fresh ? cuts->header : line.span);
      is_fresh = false;
    }
  }
}

static bool read_report(const Report *report, Evidence *evidence, Error *error) {
  double microseconds = NAN;
  for (Line line = {.rest = report->text}; isnan(microseconds) && line_next(&line);)
    microseconds = read_decimal(word_before(&line, RESULT).text);
  if (!span_has(report->header, "pipe") || !(microseconds > 0))
    return fail(error, "nothing here says that usecs/op is the pipe benchmark's. Give the whole "
                       "output of: perf bench sched pipe");
  evidence->round_trip_ns = benchmark_ns(microseconds);
  add_benchmark_point(evidence,
                      (BenchmarkPoint){.unit = BENCHMARK_ROUND_TRIP,
                                       .ns = evidence->round_trip_ns,
                                       .between_threads = span_has(report->header, "two threads")});
  return true;
}

const Tool perf_bench_tool = {.format = "perf-bench",
                              .name = "perf bench sched pipe",
                              .marks = WORDS(RESULT),
                              .command = "perf bench",
                              .cut = cut,
                              .read = read_report};
