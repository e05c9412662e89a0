/* The layout of pidstat's tables: a time, a task's numbers, its figures, and its name.
 *
 *   10:00:00   UID   TGID    TID   cswch/s nvcswch/s  Command
 *   10:00:05  1000   5100      -     10.00      1.00  churn
 *   10:00:05  1000      -   5101  90000.00     49.00  |__churn */
#pragma once

#include "core/explain/tools/sysstat.h"

typedef enum {
  TASK_VOLUNTARY, /* Per second. */
  TASK_INVOLUNTARY,
  TASK_CPU, /* Per cent of one core, like the rest. */
  TASK_SYSTEM,
  TASK_WAIT,
  TASK_FIGURES
} TaskFigure;

/* Places count from the first column of numbers, since the time before it is of any length. They
 * are negative for a column that the table lacks. */
typedef struct {
  int id;
  int figures[TASK_FIGURES];
  int command;
  bool per_thread;
  bool has_user_names;
  bool has_commas;
  Label time; /* When the interval began, or "" above the averages. */
} TaskHeader;

typedef struct {
  Label time; /* When the interval ended, or "" in a row of averages. */
  double id;  /* NAN for a process's row among its threads', which repeats what they say. */
  double figures[TASK_FIGURES];
  Span name;
} TaskRow;

bool read_task_header(Line *line, TaskHeader *header);
bool read_task_row(Line *line, const TaskHeader *header, TaskRow *row);
bool has_task_figure(const TaskHeader *header, TaskFigure figure);
