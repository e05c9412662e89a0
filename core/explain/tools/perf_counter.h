/* One counter's line in perf stat's output: in the table, in CSV (-x) or in JSON (-j).
 *
 * Every form has the same fields in the same order:
 *
 *   [time] [place] value [unit] event ... [metric] */
#pragma once

#include "core/explain/tool.h"

typedef enum {
  EVENT_SWITCHES,
  EVENT_MIGRATIONS,
  EVENT_TASK_CLOCK,
  EVENT_CPU_CLOCK,
  EVENT_DURATION,
  EVENT_KINDS
} EventKind;

typedef struct {
  EventKind kind;
  Label event;    /* As it was spelt, with its modifiers. */
  Label place;    /* The CPU, core or thread, if perf was asked to keep them apart. */
  double time_s;  /* When its interval ended, with -I. */
  double value;   /* Clocks are in nanoseconds. NAN if it was not counted. */
  Label utilized; /* A clock's "CPUs utilized", as printed. */
  bool user_only;
} Counter;

/* A program may well print "cs" or "migrations" too, so these need `in_report` or a metric. */
bool read_counter(const Line *line, bool in_report, Counter *counter);
