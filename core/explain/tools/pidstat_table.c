#include "core/explain/tools/pidstat_table.h"

#include <string.h>

static const char *const names[TASK_FIGURES] = {
    [TASK_VOLUNTARY] = "cswch/s", [TASK_INVOLUNTARY] = "nvcswch/s",
    [TASK_CPU] = "%cpu",          [TASK_SYSTEM] = "%system",
    [TASK_WAIT] = "%wait",
};

bool read_task_header(Line *line, TaskHeader *header) {
  if (!line_has(line, "id")) return false;
  line_split_at_commas(line);
  int first = line_find(line, WORDS("uid", "pid", "tgid"), 0);
  int process = line_find(line, WORDS("pid"), first);
  int thread = line_find(line, WORDS("tid"), first);
  if (first < 0 || (process < 0 && thread < 0)) return false;
  *header = (TaskHeader){.id = (thread >= 0 ? thread : process) - first,
                         .command = line_find(line, WORDS("command"), first) - first,
                         .per_thread = thread >= 0,
                         .has_user_names = line_word_is(line, first - 1, "user"),
                         .has_commas = line_has(line, ","),
                         .time = sysstat_time(line, first)};
  if (line_word_is(line, 0, "#")) header->time = (Label){"#"}; /* With -h there is no time here. */

  /* top and ps have PID and %CPU too, but not %system. One kind of switch alone is no count. */
  bool has_switches = line_find(line, WORDS(names[TASK_VOLUNTARY]), first) >= 0 &&
                      line_find(line, WORDS(names[TASK_INVOLUNTARY]), first) >= 0;
  bool is_pidstat = has_switches || (line_has(line, "%system") && !line_has(line, "cswch/s"));
  for (int figure = 0; figure < TASK_FIGURES; figure++) {
    int index = is_pidstat ? line_find(line, WORDS(names[figure]), first) : -1;
    header->figures[figure] = index - first;
  }
  return true;
}

bool has_task_figure(const TaskHeader *header, TaskFigure figure) {
  return header->figures[figure] > 0;
}

static bool is_id(const char *word) { return strcmp(word, "-") == 0 || read_digits(word) >= 0; }

/* Every figure has a decimal mark, and no id has one. */
static double read_figure(const char *word) {
  return strpbrk(word, ".,") ? read_abbreviated(word, 1000) : NAN;
}

static bool read_figures(const Line *line, const TaskHeader *header, int first, TaskRow *row) {
  for (int i = 0; i <= header->id; i++)
    if (!is_id(line_word(line, first + i))) return false;
  if (is_id(line_word(line, first + header->id + 1))) return false;
  for (int figure = 0; figure < TASK_FIGURES; figure++) {
    row->figures[figure] = NAN;
    if (!has_task_figure(header, figure)) continue;
    row->figures[figure] = read_figure(line_word(line, first + header->figures[figure]));
    if (isnan(row->figures[figure])) return false;
  }
  return true;
}

/* A time or a user may be a number too, so a row's columns start wherever all its figures fit. */
bool read_task_row(Line *line, const TaskHeader *header, TaskRow *row) {
  if (!has_task_figure(header, TASK_VOLUNTARY) && !has_task_figure(header, TASK_CPU)) return false;
  if (header->has_commas) line_split_at_commas(line);
  int first = 0;
  while (first < line->count && !read_figures(line, header, first, row)) first++;
  if (first == line->count) return false;
  if (header->command > 0 && first + header->command >= line->count) return false; /* Cut short. */

  row->time = sysstat_time(line, header->has_user_names ? first - 1 : first);
  row->id = read_digits(line->words[first + header->id]);
  row->name = line_from_word(line, header->command > 0 ? first + header->command : -1);
  if (strncmp(line_word(line, first + header->command), "__", 2) == 0 && header->command > 0)
    row->name.start += strlen("__"); /* A thread's name follows "|__". */
  return true;
}
