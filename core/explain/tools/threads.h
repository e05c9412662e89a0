/* What /proc/PID/status and /proc/PID/sched have in common: a file is one thread's totals since it
 * started. Different threads of a process add up. Two snapshots of one thread do not. */
#pragma once

#include "core/explain/tool.h"

typedef struct {
  double id; /* Zero if the text does not say. */
  double voluntary;
  double involuntary;
  double migrations;
  double cpu_s;
  double waiting_s;
  double longest_wait_ns;
} Thread;

Thread thread_empty(void);

/* From a path such as /proc/9/task/12/status, as grep or a prompt writes it. Else NAN. */
double path_process_id(const Line *line, const char *file);
double path_thread_id(const Line *line, const char *file);

/* Adds up each thread's latest snapshot, and frees the list. `file` is "status" or "sched". */
bool add_up_threads(Thread *threads, size_t count, const Report *report, const char *file,
                    Evidence *evidence, Error *error);
