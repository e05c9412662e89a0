#include "core/explain/tools/scrolling.h"

#include <string.h>

enum { SHORTEST_SCREEN_ROWS = 10 };
#define NEAR_SHARE 0.02
#define JUMP_FACTOR 2

/* What has been seen of the run that is being followed. */
typedef struct {
  Row first;
  Row latest;
  int rows;
  int rows_on_screen;   /* Since the last header. */
  int screen_rows;      /* Between its first two headers, once that is known. */
  bool was_interrupted; /* Other words have come since its last row. */
} Progress;

static bool is_near(double a, double b) { return !(fabs(a - b) > 1 + NEAR_SHARE * b); }

static bool repeats(const Row *a, const Row *b) {
  return is_near(a->cells[COLUMN_SWITCHES], b->cells[COLUMN_SWITCHES]) &&
         is_near(a->cells[COLUMN_INTERRUPTS], b->cells[COLUMN_INTERRUPTS]);
}

static bool jumps(const Row *from, const Row *to) {
  double a = from->cells[COLUMN_SWITCHES];
  double b = to->cells[COLUMN_SWITCHES];
  return a > JUMP_FACTOR * b || b > JUMP_FACTOR * a;
}

/* A header under some rows starts either a new screen or a new run, and only the rows can say
 * which. Averages since boot change slowly, so a new run on the same machine repeats the earlier
 * first row. On another machine, or after a reboot, the signs are weaker: someone has written
 * above the header, or it comes before a screen is full, or the row under it is unlike both its
 * neighbours. */
static bool starts_new_run(const Progress *run, const Row *row, const Row *next) {
  if (run->rows == 1) return true;
  if (repeats(row, &run->first) && !repeats(row, &run->latest)) return true;
  if (run->rows_on_screen == run->screen_rows) return false;
  if (run->was_interrupted) return true;
  if (!next) return false;
  bool jumps_in = jumps(&run->latest, row);
  bool jumps_out = jumps(row, next);
  if (run->rows_on_screen < SHORTEST_SCREEN_ROWS) return jumps_in || jumps_out;
  return jumps_in && jumps_out;
}

static bool take_row(const Scrolling *table, Line *line, const Layout *layout, Row *row) {
  return line_next(line) && table->read_row(line, layout, row);
}

static bool header_starts_new_run(const Scrolling *table, const Line *header, const Layout *layout,
                                  const Progress *run) {
  Line below = {.rest = header->rest};
  Row row;
  Row next;
  if (!take_row(table, &below, layout, &row)) return run->rows_on_screen < SHORTEST_SCREEN_ROWS;
  bool has_next = take_row(table, &below, layout, &next);
  return starts_new_run(run, &row, has_next ? &next : NULL);
}

/* The line of titles above a header is full of dashes, and "..." only marks rows left out. */
static bool is_prose(const Line *line) {
  if (line_has(line, "---") || line_has(line, "procs") || line_has(line, "kthr")) return false;
  return line->text[strspn(line->text, DIGITS " .[]…")] != '\0';
}

void scrolling_cut(const Scrolling *table, Span paste, Cuts *cuts) {
  Progress run = {0};
  Layout layout;
  bool in_run = false;
  for (Line line = {.rest = paste}; line_next(&line);) {
    Row row;
    if (in_run && table->read_row(&line, &layout, &row)) {
      if (run.rows == 0) run.first = row;
      run.latest = row;
      run.rows++;
      run.rows_on_screen++;
      run.was_interrupted = false;
    } else if (table->read_header(&line, &layout)) {
      if (!in_run || (run.rows > 0 && header_starts_new_run(table, &line, &layout, &run))) {
        cut_at(cuts, line.span);
        run = (Progress){0};
      }
      if (run.screen_rows == 0) run.screen_rows = run.rows_on_screen;
      run.rows_on_screen = 0;
      in_run = true;
    } else if (line_runs(&line, cuts->tool->command)) {
      in_run = false;
    } else if (is_prose(&line)) {
      run.was_interrupted = true;
    }
  }
}

static bool is_row_cut_short(const Line *line) {
  enum { FEWEST_NUMBERS = 5 };
  if (line->text[0] < '0' || line->text[0] > '9') return false;
  int numbers = 0;
  while (read_digits(line_word(line, line->count - 1 - numbers)) >= 0) numbers++;
  return numbers >= FEWEST_NUMBERS;
}

bool scrolling_read(const Scrolling *table, const Report *report, bool skip_first_row,
                    Evidence *evidence) {
  Intervals intervals = {0};
  Layout layout;
  int rows = 0;
  int rows_cut_short = 0;
  Line line = {.rest = report->text};
  if (!line_next(&line) || !table->read_header(&line, &layout)) return false;
  while (line_next(&line)) {
    Row row;
    if (table->read_row(&line, &layout, &row)) {
      if (rows > 0 || !skip_first_row) intervals_add(&intervals, &row, &line, evidence);
      rows++;
    } else if (!table->read_header(&line, &layout) && is_row_cut_short(&line)) {
      rows_cut_short++;
    }
  }
  if (rows == 0 || rows_cut_short > rows) return false;

  intervals_summarize(&intervals, evidence);
  if (!evidence_counts_switches(evidence)) {
    if (!evidence->impossible_rows) evidence->limits |= LIMIT_FIRST_ROW;
    add_basis(evidence, "no interval that can be used");
  } else if (skip_first_row) {
    add_basis(evidence, ", leaving out the first row");
  }
  if (rows_cut_short)
    add_basis(evidence, "; %d row%s did not fit the header", rows_cut_short,
              plural(rows_cut_short));
  return true;
}
