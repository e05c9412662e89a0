/* lmbench's lat_ctx, by itself or in a whole results file. Under each array size is a row for each
 * size of ring: the processes, and the microseconds for one switch.
 *
 *   "size=64k ovr=3.10
 *   4 6.25 */
#include "core/explain/tool.h"

static double read_array_bytes(const Line *line) {
  if (!line_has(line, "k ovr=")) return NAN;
  return read_abbreviated(word_after(line, "size=").text, KIB);
}

static bool read_row(const Line *line, BenchmarkPoint *point) {
  bool has_comment = line_word(line, 2)[0] == '#' || line_word(line, 2)[0] == '<';
  if (line->count != 2 && !has_comment) return false;
  point->tasks = read_digits(line->words[0]);
  point->ns = benchmark_ns(read_decimal(line->words[1]));
  return point->tasks >= 1 && !isnan(point->ns);
}

/* lmbench tries its sizes in rising order, so one that does not rise starts another run. */
static void cut(Span paste, Cuts *cuts) {
  double previous_bytes = INFINITY;
  for (Line line = {.rest = paste}; line_next(&line);) {
    double bytes = read_array_bytes(&line);
    if (bytes <= previous_bytes) cut_at(cuts, line.span);
    take(&previous_bytes, bytes);
  }
}

static bool read_report(const Report *report, Evidence *evidence, Error *error) {
  BenchmarkPoint point = {.unit = BENCHMARK_SWITCH, .bytes = NAN};
  for (Line line = {.rest = report->text}; line_next(&line);) {
    if (point.bytes >= 0 && read_row(&line, &point)) {
      add_benchmark_point(evidence, point);
      continue;
    }
    point.bytes = read_array_bytes(&line); /* Any other line starts another table. */
  }
  if (evidence->point_count) return true;
  return fail(error, "lat_ctx printed no result: it omits any that is zero or less once its "
                     "overhead is taken off. Run instead: switchlab probe");
}

const Tool lat_ctx_tool = {.format = "lat_ctx",
                           .name = "lat_ctx",
                           .marks = WORDS("ovr="),
                           .command = "lat_ctx",
                           .cut = cut,
                           .read = read_report};
