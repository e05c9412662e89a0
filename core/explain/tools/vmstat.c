/* vmstat, from procps and from the other Unix systems.
 *
 *    r  b   swpd   free   buff  cache   si   so    bi    bo   in   cs us sy id wa st gu
 *    3  0      0 237486   9688 617888    0    0     0     0  322 5281  7 44 49  0  0  0 */
#include "core/explain/commands.h"
#include "core/explain/tools/scrolling.h"
#include <string.h>

/* The second and later names are from procps's translations, and from OpenBSD. */
static ColumnNames names = {
    [COLUMN_RUNNABLE] = {"r", "k", "dz"},
    [COLUMN_SWAP_IN] = {"si", "vi", "sin", "입"},
    [COLUMN_SWAP_OUT] = {"so", "vu", "출"},
    [COLUMN_INTERRUPTS] = {"in", "avb", "int"},
    [COLUMN_SWITCHES] = {"cs", "ktxb"},
    [COLUMN_USER] = {"us", "an", "uż"},
    [COLUMN_SYSTEM] = {"sy"},
    [COLUMN_IDLE] = {"id", "ia", "be"},
    [COLUMN_IOWAIT] = {"wa", "vä", "io"},
    [COLUMN_STEAL] = {"st", "sk"},
    [COLUMN_GUEST] = {"gu", "gä", "go"},
};

static bool read_header(Line *line, Layout *layout) {
  line_split_at_commas(line);
  int switches = line_find(line, names[COLUMN_SWITCHES], 0);
  if (switches < 0) return false;
  Layout found = layout_of(line, names);
  /* On other Unix systems there is also an "sy" before "cs", which counts system calls. */
  found.at[COLUMN_SYSTEM] = line_find(line, names[COLUMN_SYSTEM], switches);
  if (found.at[COLUMN_INTERRUPTS] < 0 || found.at[COLUMN_SYSTEM] < 0) return false;
  if (found.at[COLUMN_USER] != found.at[COLUMN_SYSTEM] - 1) return false; /* It is prose. */
  *layout = found;
  return true;
}

static bool read_shifted_row(const Line *line, const Layout *layout, int shift, Row *row) {
  *row = row_empty();
  for (int column = 0; column < COLUMN_COUNT; column++) {
    if (layout->at[column] == NO_COLUMN) continue;
    row->cells[column] = read_digits(line_word(line, layout->at[column] + shift));
    if (isnan(row->cells[column])) return false;
  }
  row->cells[COLUMN_SWAP_IN] *= KIB;
  row->cells[COLUMN_SWAP_OUT] *= KIB;
  return true;
}

/* How far the row's first number is from the header's first column. */
static int plain_shift(const Line *line, const Layout *layout) {
  if (layout->at[COLUMN_RUNNABLE] == NO_COLUMN) return 0;
  int first = 0;
  while (first < line->count && isnan(read_digits(line->words[first]))) first++;
  return first - layout->at[COLUMN_RUNNABLE];
}

/* Scripts put a time before each row, or before the header, or before both, so a row's words need
 * not stand under their names. A time may even be a number. The row is then in the right place when
 * its shares of CPU time add up, which takes the idle column to check. */
static bool read_row(Line *line, const Layout *layout, Row *row) {
  enum { WIDEST_TIME_WORDS = 6 };
  line_split_at_commas(line);
  int plain = plain_shift(line, layout);
  int most = layout->at[COLUMN_IDLE] == NO_COLUMN ? plain : plain + WIDEST_TIME_WORDS;
  for (int shift = plain; shift <= most; shift++)
    if (read_shifted_row(line, layout, shift, row) && row_adds_up(row)) return true;
  return read_shifted_row(line, layout, plain, row);
}

static const Scrolling table = {.read_header = read_header, .read_row = read_row};

static void cut(Span paste, Cuts *cuts) { scrolling_cut(&table, paste, cuts); }

static bool has_no_first_row(Span command) {
  Line line = {.rest = command};
  if (!line_next(&line)) return false;
  for (int i = 0; i < line.count; i++) {
    const char *word = line.words[i];
    if (word[0] == '-' && word[1] != '-' && strchr(word, 'y')) return true;
  }
  return line_has(&line, "--no-first");
}

static bool counts_system_calls(Span report) {
  Line header = {.rest = report};
  line_next(&header);
  return line_find(&header, names[COLUMN_SYSTEM], 0) <
         line_find(&header, names[COLUMN_SWITCHES], 0);
}

static bool read_report(const Report *report, Evidence *evidence, Error *error) {
  if (!scrolling_read(&table, report, !has_no_first_row(report->command), evidence))
    return fail(error, "vmstat's header has no whole row under it. If the lines were wrapped, join "
                       "them again. Otherwise run: " WATCH_MACHINE);
  if (counts_system_calls(report->text)) evidence->system = SYSTEM_OTHER_UNIX;
  if (span_has_any(report->command, WORDS("-s m", "-sm", "--unit m", "--unit=m"))) {
    evidence->swap_in_bytes_per_s *= KIB;
    evidence->swap_out_bytes_per_s *= KIB;
  }
  return true;
}

const Tool vmstat_tool = {.format = "vmstat",
                          .name = "vmstat",
                          .marks = WORDS("cs", "ktxb"),
                          .command = "vmstat",
                          .cut = cut,
                          .read = read_report};
