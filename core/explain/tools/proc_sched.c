/* /proc/PID/sched. Its times are in milliseconds, and the waits are there only while the kernel's
 * sched_schedstats is on.
 *
 *   cruncher (4100, #threads: 1)
 *   se.sum_exec_runtime       :    1500000.000000
 *   nr_voluntary_switches     :                 2 */
#include "core/explain/tools/threads.h"

#define FILE_NAME "sched"
#define THREADS "#threads:"
#define VOLUNTARY "nr_voluntary_switches"
#define INVOLUNTARY "nr_involuntary_switches"

static double read_heading_id(const Line *line) {
  return read_leading_digits(word_before(line, THREADS).text);
}

/* A report is one process. The file does not name the process, so without a path, another one shows
 * only in a heading that cannot be of the same: it has no sibling, or another number of them. */
static void cut(Span paste, Cuts *cuts) {
  bool has_paths = false;
  bool in_report = false;
  double process = NAN;
  double thread = NAN;
  double threads = NAN;
  for (Line line = {.rest = paste}; line_next(&line);) {
    double path_id = path_process_id(&line, "/" FILE_NAME);
    double heading_id = read_heading_id(&line);
    double siblings = read_digits(word_after(&line, THREADS).text);
    if (path_id >= 0) has_paths = true;
    bool is_own_line = heading_id >= 0 || line_has(&line, "se.") || line_has(&line, VOLUNTARY);
    bool has_new_path = path_id >= 0 && path_id != process;
    bool has_new_heading = heading_id >= 0 && heading_id != thread && !has_paths &&
                           (siblings == 1 || siblings != threads);
    if (has_new_path || has_new_heading || (is_own_line && !in_report)) {
      cut_at(cuts, line.span);
      in_report = true;
    }
    take(&process, path_id);
    take(&thread, heading_id);
    take(&threads, siblings);
  }
}

static double read_ms(const Line *line, const char *label) {
  return read_abbreviated(word_after(line, label).text, 1);
}

static void read_line(const Line *line, Thread *thread) {
  take(&thread->id, path_thread_id(line, FILE_NAME));
  take(&thread->id, read_heading_id(line));
  take(&thread->cpu_s, read_ms(line, "se.sum_exec_runtime") / MS_PER_S);
  take(&thread->waiting_s, read_ms(line, "wait_sum") / MS_PER_S);
  take(&thread->longest_wait_ns, read_ms(line, "wait_max") * NS_PER_MS);
  take(&thread->migrations, read_digits(word_after(line, "se.nr_migrations").text));
  take(&thread->voluntary, read_digits(word_after(line, VOLUNTARY).text));
  take(&thread->involuntary, read_digits(word_after(line, INVOLUNTARY).text));
}

static bool read_report(const Report *report, Evidence *evidence, Error *error) {
  Thread *threads = NULL;
  size_t count = 0;
  Thread thread = thread_empty();
  for (Line line = {.rest = report->text}; line_next(&line);) {
    read_line(&line, &thread);
    take(&evidence->threads, read_digits(word_after(&line, THREADS).text));
    if (isnan(thread.voluntary + thread.involuntary)) continue;
    APPEND(threads, count, thread);
    thread = thread_empty();
  }
  if (count == 0) return false;
  return add_up_threads(threads, count, report, FILE_NAME, evidence, error);
}

const Tool proc_sched_tool = {.format = "proc-sched",
                              .name = "/proc/PID/sched",
                              .marks = WORDS(VOLUNTARY),
                              .cut = cut,
                              .read = read_report};
