/* dstat, and its successors dool and pcp-dstat, on screen or as CSV.
 *
 *   usr sys idl wai stl| read  writ|  in   out | int   csw
 *    12   6  82   0   0|   0    64k|   0     0 |3100    24k */
#include "core/explain/tools/scrolling.h"

static ColumnNames names = {
    [COLUMN_RUNNABLE] = {"run"},
    [COLUMN_SWAP_IN] = {"in"},
    [COLUMN_SWAP_OUT] = {"out"},
    [COLUMN_INTERRUPTS] = {"int"},
    [COLUMN_SWITCHES] = {"csw"},
    [COLUMN_USER] = {"usr", "total usage:usr"},
    [COLUMN_SYSTEM] = {"sys", "total usage:sys"},
    [COLUMN_IDLE] = {"idl", "total usage:idl"},
    [COLUMN_IOWAIT] = {"wai", "total usage:wai"},
    [COLUMN_STEAL] = {"stl", "total usage:stl"},
    [COLUMN_HARD_IRQ] = {"hiq"},
    [COLUMN_SOFT_IRQ] = {"siq"},
};

/* A time or a process's name is any number of words, so a column is placed by its group, between
 * two bars, and then by its word in the group. In CSV every cell is a group. */
enum { GROUP_SLOTS = 8, MAX_GROUPS = 64 };

typedef struct {
  Span at[MAX_GROUPS * GROUP_SLOTS];
  int count;
} Slots;

static void fill_slots(const Line *line, Slots *slots) {
  bool is_csv = !line_has(line, "|") && line_has(line, ",");
  Span rest = line->span;
  slots->count = 0;
  for (int group = 0; group < MAX_GROUPS && !span_is_empty(rest); group++) {
    Span words = span_take_cell(&rest, is_csv ? ',' : '|');
    for (int i = 0; i < GROUP_SLOTS; i++) {
      words = span_trim(words, " ");
      slots->at[slots->count] = span_take_cell(&words, is_csv ? ',' : ' ');
      slots->count++;
    }
  }
}

static int find_slot(const Slots *slots, const char *const *words) {
  for (int slot = 0; slot < slots->count; slot++)
    if (find_word(words, span_word(slots->at[slot]).text) >= 0) return slot;
  return NO_COLUMN;
}

static bool read_header(Line *line, Layout *layout) {
  if (!line_has(line, "csw")) return false;
  Slots slots;
  fill_slots(line, &slots);
  Layout found;
  for (int column = 0; column < COLUMN_COUNT; column++)
    found.at[column] = find_slot(&slots, names[column]);
  if (found.at[COLUMN_SWITCHES] == NO_COLUMN || found.at[COLUMN_INTERRUPTS] == NO_COLUMN)
    return false;
  if (line_has(line, "icsw")) return false; /* It is Solaris's mpstat. */
  *layout = found;
  return true;
}

static double read_slot(const Slots *slots, int slot, double base) {
  if (slot == NO_COLUMN || slot >= slots->count) return NAN;
  return read_abbreviated(span_word(slots->at[slot]).text, base);
}

static bool read_row(Line *line, const Layout *layout, Row *row) {
  Slots slots;
  fill_slots(line, &slots);
  for (int column = 0; column < COLUMN_COUNT; column++) {
    bool in_bytes = column == COLUMN_SWAP_IN || column == COLUMN_SWAP_OUT;
    row->cells[column] = read_slot(&slots, layout->at[column], in_bytes ? KIB : 1000);
  }
  /* Where there is only the one group, any line of numbers would fit. */
  bool has_one_group = layout->at[COLUMN_SWITCHES] < GROUP_SLOTS;
  if (has_one_group && !line_has(line, "|") && line->count > GROUP_SLOTS) return false;
  return row->cells[COLUMN_SWITCHES] >= 0 && row->cells[COLUMN_INTERRUPTS] >= 0;
}

static const Scrolling table = {.read_header = read_header, .read_row = read_row};

static void cut(Span paste, Cuts *cuts) { scrolling_cut(&table, paste, cuts); }

/* pcp-dstat leaves its first row's rates blank, so the first that can be read is an interval. */
static bool has_readable_first_row(Span report) {
  Line line = {.rest = report};
  Layout layout;
  Row row;
  if (!line_next(&line) || !read_header(&line, &layout)) return false;
  Span first_row = span_take_line(&line.rest);
  if (span_has(first_row, "|") && span_is_empty(span_trim(first_row, "| "))) return false;
  line.rest.start = first_row.start;
  return line_next(&line) && read_row(&line, &layout, &row);
}

static bool read_report(const Report *report, Evidence *evidence, Error *error) {
  if (scrolling_read(&table, report, has_readable_first_row(report->text), evidence)) return true;
  return fail(error, "dstat's header has no whole row under it. Run: dstat -cgyp 1 10");
}

const Tool dstat_tool = {.format = "dstat",
                         .name = "dstat",
                         .marks = WORDS("csw"),
                         .command = "dstat",
                         .cut = cut,
                         .read = read_report};
