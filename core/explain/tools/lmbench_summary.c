/* The table of lat_ctx's results in lmbench's summary. Each row is a run of its own.
 *
 *   Host                 OS  2p/0K 2p/16K 2p/64K 8p/16K 8p/64K 16p/16K 16p/64K
 *                            ctxsw  ctxsw  ctxsw ctxsw  ctxsw   ctxsw   ctxsw
 *   --------- ------------- ------ ------ ------ ------ ------ ------- -------
 *   box       Linux 6.1.0-0 8.3700   25.0          28.2   25.1    28.2    23.8 */
#include "core/explain/tool.h"
#include <string.h>

#define MARK "2p/16k" /* The table of communication latencies has a 2p/0K too. */
enum { LABEL_WORDS = 2 };

/* Times of 10,000 µs or more end in K, which lmbench's script writes as "34.K" or "34.1K". */
static double read_microseconds(const char *word) {
  const char *bare_point = strstr(word, ".k");
  if (bare_point && bare_point[2] == '\0') return read_leading_digits(word) * 1000;
  return read_abbreviated(word, 1000);
}

static bool is_row(const Line *line) {
  return line->count > LABEL_WORDS && read_microseconds(line->words[line->count - 1]) > 0 &&
         !line_has(line, "%");
}

static void cut(Span paste, Cuts *cuts) {
  bool in_table = false;
  for (Line line = {.rest = paste}; line_next(&line);) {
    if (line_has(&line, MARK) && line_has(&line, "host")) {
      cuts->header = line.span;
      in_table = true;
    } else if (in_table && is_row(&line)) {
      cut_at(cuts, line.span);
    } else if (!line_has(&line, "ctxsw") && !line_has(&line, "---")) {
      in_table = false;
    }
  }
}

static long word_end(const Line *line, int index) {
  return line->words[index] - line->storage + (long)strlen(line->words[index]);
}

/* A result at or below zero leaves a blank, so a figure belongs to the heading that it ends under.
 */
static int word_under(const Line *row, const Line *header, int heading) {
  for (int i = LABEL_WORDS; i < row->count; i++)
    if (labs(word_end(row, i) - word_end(header, heading)) <= 1) return i;
  return -1;
}

/* A row with every figure can be read even if a web page has squeezed its spaces. The system's
 * version may look like a figure, so it has to be there as well. */
static bool is_full(const Line *row, int figures) {
  if (row->count <= figures + LABEL_WORDS) return false;
  for (int i = row->count - figures; i < row->count; i++)
    if (isnan(read_microseconds(row->words[i]))) return false;
  return true;
}

static bool read_report(const Report *report, Evidence *evidence, Error *error) {
  Line header = {.rest = report->header};
  Line row = {.rest = report->text};
  line_next(&header);
  line_next(&row);
  int first = line_find(&header, WORDS("os"), 0) + 1;
  bool has_every_figure = is_full(&row, header.count - first);
  Span label = row.span;
  for (int heading = first; heading < header.count; heading++) {
    int index = has_every_figure ? row.count - (header.count - heading)
                                 : word_under(&row, &header, heading);
    const char *size = strstr(header.words[heading], "p/");
    BenchmarkPoint point = {.unit = BENCHMARK_SWITCH,
                            .ns = benchmark_ns(read_microseconds(line_word(&row, index))),
                            .tasks = read_leading_digits(header.words[heading]),
                            .bytes = size ? read_abbreviated(size + strlen("p/"), KIB) : NAN};
    if (isnan(point.ns + point.tasks + point.bytes)) continue;
    label.end = MIN(label.end, line_from_word(&row, index).start);
    add_benchmark_point(evidence, point);
  }
  evidence->title = span_name(span_trim(label, " |"));
  if (evidence->point_count) return true;
  return fail(error, "a row of lmbench's summary has gaps, and does not line up with its header. "
                     "Give it with its spaces as they were printed");
}

const Tool lmbench_summary_tool = {.format = "lat_ctx",
                                   .name = "lmbench's summary",
                                   .marks = WORDS(MARK),
                                   .cut = cut,
                                   .read = read_report};
