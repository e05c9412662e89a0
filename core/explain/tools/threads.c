#include "core/explain/tools/threads.h"

#include <string.h>

Thread thread_empty(void) {
  return (Thread){.voluntary = NAN,
                  .involuntary = NAN,
                  .migrations = NAN,
                  .cpu_s = NAN,
                  .waiting_s = NAN,
                  .longest_wait_ns = NAN};
}

static double number_after(const Line *line, const char *folder, const char *file) {
  const char *at = strstr(line->text, folder);
  return at && strstr(at, file) ? read_leading_digits(at + strlen(folder)) : NAN;
}

double path_process_id(const Line *line, const char *file) {
  return number_after(line, "/proc/", file);
}

double path_thread_id(const Line *line, const char *file) {
  for (const char *at = strstr(line->text, file); at; at = strstr(at + 1, file)) {
    if (at == line->text || at[-1] != '/') continue;
    const char *start = at - 1;
    while (start > line->text && strchr(DIGITS, start[-1])) start--;
    return read_leading_digits(start);
  }
  return NAN;
}

static double switches(const Thread *thread) { return thread->voluntary + thread->involuntary; }

static int by_id_then_age(const void *a, const void *b) {
  const Thread *first = a;
  const Thread *second = b;
  if (first->id != second->id) return first->id < second->id ? -1 : 1;
  if (switches(first) != switches(second)) return switches(first) < switches(second) ? -1 : 1;
  return 0;
}

static void add_thread(const Thread *thread, Evidence *evidence) {
  accumulate(&evidence->voluntary, thread->voluntary);
  accumulate(&evidence->involuntary, thread->involuntary);
  accumulate(&evidence->migrations, thread->migrations);
  accumulate(&evidence->cpu_s, thread->cpu_s);
  accumulate(&evidence->waiting_s, thread->waiting_s);
  evidence->longest_wait_ns = fmax(evidence->longest_wait_ns, thread->longest_wait_ns);
}

bool add_up_threads(Thread *threads, size_t count, const Report *report, const char *file,
                    Evidence *evidence, Error *error) {
  qsort(threads, count, sizeof *threads, by_id_then_age);
  bool is_ambiguous = count > 1 && threads[0].id == 0;
  size_t distinct = 0;
  for (size_t i = 0; i < count; i++) {
    bool has_later_snapshot = i + 1 < count && threads[i + 1].id == threads[i].id;
    if (has_later_snapshot) continue;
    add_thread(&threads[i], evidence);
    distinct++;
  }
  free(threads);
  if (is_ambiguous)
    return fail(error,
                "these %zu pairs of counts could be different threads, or one thread at different "
                "times. Keep the file names: grep switches /proc/PID/task/*/%s",
                count, file);

  evidence->scope = SCOPE_TASKS;
  bool may_be_all = span_has(report->text, "/task/") || span_has(report->title, "/task/");
  if (evidence->threads > (double)distinct || (isnan(evidence->threads) && !may_be_all))
    evidence->limits |= LIMIT_SOME_THREADS;
  add_basis(evidence, "%zu thread%s, since %s started", distinct, plural((double)distinct),
            distinct == 1 ? "it" : "each");
  if (distinct < count) add_basis(evidence, ", at the latest snapshot");
  return true;
}
