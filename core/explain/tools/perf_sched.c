/* perf sched latency: how often each task was given a CPU, and how long it had been ready by then.
 *
 *   Task          |   Runtime ms  | Switches | Avg delay ms    | Max delay ms    | ...
 *   cruncher:(4)  |  18000.000 ms |     4100 | avg:   3.200 ms | max:  24.000 ms | ... */
#include "core/explain/tool.h"

enum { FEWEST_WAITS = 20 }; /* The mean of fewer says little about a task. */

typedef struct {
  Span name;
  double runtime_ms;
  double switches;
  double mean_wait_ms;
  double longest_wait_ms;
} TaskWaits;

static double read_cell(Span cell) {
  return read_abbreviated(span_word(span_trim(cell, "avgmxs: ")).text, 1);
}

static bool read_row(const Line *line, TaskWaits *task) {
  Span rest = span_trim(line->span, "|");
  task->name = span_take_cell(&rest, '|');
  task->runtime_ms = read_cell(span_take_cell(&rest, '|'));
  task->switches = read_cell(span_take_cell(&rest, '|'));
  task->mean_wait_ms = read_cell(span_take_cell(&rest, '|'));
  task->longest_wait_ms = read_cell(span_take_cell(&rest, '|'));
  return line_has(line, " ms") && task->runtime_ms >= 0 && task->switches >= 0;
}

static void cut(Span paste, Cuts *cuts) {
  bool in_table = false;
  for (Line line = {.rest = paste}; line_next(&line);) {
    TaskWaits task;
    bool is_header = line_has(&line, "runtime ms") && line_has(&line, "delay ms");
    bool is_row = line_has(&line, "avg:") && read_row(&line, &task);
    if (is_header || (is_row && !in_table)) {
      cut_at(cuts, line.span);
      in_table = true;
    }
    if (line_word_is(&line, 0, "total:")) in_table = false;
  }
}

static void add_task(const TaskWaits *task, Evidence *evidence) {
  double mean_wait_ns = task->mean_wait_ms * NS_PER_MS;
  accumulate(&evidence->switches, task->switches);
  accumulate(&evidence->cpu_s, task->runtime_ms / MS_PER_S);
  accumulate(&evidence->waiting_s, task->switches * task->mean_wait_ms / MS_PER_S);
  evidence->longest_wait_ns = fmax(evidence->longest_wait_ns, task->longest_wait_ms * NS_PER_MS);
  if (task->switches >= FEWEST_WAITS && mean_wait_ns > evidence->most_delayed.value)
    evidence->most_delayed =
        (Standout){.name = span_name(task->name), .id = NAN, .value = mean_wait_ns};
}

/* People paste the top of the table, so the rows shown are summed. Their total would count tasks
 * whose waits are not there. */
static bool read_report(const Report *report, Evidence *evidence, Error *error) {
  int rows = 0;
  double total_switches = NAN;
  for (Line line = {.rest = report->text}; line_next(&line);) {
    TaskWaits task;
    if (!read_row(&line, &task)) continue;
    if (line_word_is(&line, 0, "total:")) total_switches = task.switches;
    if (isnan(task.mean_wait_ms)) continue;
    add_task(&task, evidence);
    rows++;
  }
  if (rows == 0)
    return fail(error, "the header of perf sched latency has no task under it. Run: sudo perf "
                       "sched record -- sleep 5 && sudo perf sched latency");
  evidence->scope = SCOPE_TASKS;
  evidence->mean_wait_ns = ratio(evidence->waiting_s * NS_PER_S, evidence->switches);
  add_basis(evidence, "%d row%s summed", rows, plural(rows));
  if (total_switches > evidence->switches)
    add_basis(evidence, ", of a table that had %s switches in all",
              format_number(total_switches).text);
  return true;
}

const Tool perf_sched_tool = {.format = "perf-sched-latency",
                              .name = "perf sched latency",
                              .marks = WORDS("delay ms", "| avg:"),
                              .command = "perf sched",
                              .cut = cut,
                              .read = read_report};
