/* /proc/PID/status, whole or through grep.
 *
 *   voluntary_ctxt_switches:        150
 *   nonvoluntary_ctxt_switches:     9 */
#include "core/explain/commands.h"
#include "core/explain/tools/threads.h"

#define FILE_NAME "status"
#define VOLUNTARY "voluntary_ctxt_switches:"
#define INVOLUNTARY "nonvoluntary_ctxt_switches:"

/* A report is one process. A thread's file may be reached as /proc/TID/status, so the path counts
 * only where the files' own Tgid lines are missing. */
static void cut(Span paste, Cuts *cuts) {
  bool has_tgid = span_has(paste, "tgid:");
  bool in_report = false;
  double process = NAN;
  for (Line line = {.rest = paste}; line_next(&line);) {
    double id =
        has_tgid ? read_digits(word_after(&line, "tgid:").text) : path_process_id(&line, FILE_NAME);
    bool is_own_line = line_has(&line, VOLUNTARY) || line_has_label(&line, "threads:") ||
                       line_word_is(&line, 0, "pid:") || path_thread_id(&line, FILE_NAME) >= 0;
    bool is_another_process = id >= 0 && id != process;
    if (is_another_process || (is_own_line && !in_report)) {
      cut_at(cuts, line.span);
      in_report = true;
    }
    take(&process, id);
  }
}

static bool read_report(const Report *report, Evidence *evidence, Error *error) {
  Thread *threads = NULL;
  size_t count = 0;
  Thread thread = thread_empty();
  for (Line line = {.rest = report->text}; line_next(&line);) {
    take(&thread.id, path_thread_id(&line, FILE_NAME));
    take(&thread.id, read_digits(word_after(&line, "pid:").text));
    take(&evidence->threads, read_digits(word_after(&line, "threads:").text));
    take(&thread.voluntary, read_count(word_after(&line, VOLUNTARY).text));
    take(&thread.involuntary, read_count(word_after(&line, INVOLUNTARY).text));
    if (isnan(thread.voluntary + thread.involuntary)) continue;
    APPEND(threads, count, thread);
    thread = thread_empty();
  }
  if (count) return add_up_threads(threads, count, report, FILE_NAME, evidence, error);
  if (!span_has(report->text, VOLUNTARY)) return false;
  return fail(error, "a status file has two counts of switches, and they are not both here. "
                     "Run: " READ_STATUS_FILES);
}

const Tool proc_status_tool = {.format = "proc-status",
                               .name = "/proc/PID/status",
                               .marks = WORDS(VOLUNTARY),
                               .cut = cut,
                               .read = read_report};
