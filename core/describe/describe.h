/* A simulation's state as JSON. Views draw it, captions quote it, and `run --json` prints it. */
#pragma once

#include "core/sim/run.h"

enum { SHOWN_TASKS = 26 };

/* describe.c: totals, the ledger, tasks, groups and the last event. */
cJSON *describe_state(const Run *run, size_t max_tasks);
cJSON *describe_tasks(const Run *run, size_t max_tasks);
const char *task_name(const Task *task);
int task_colour(const Scenario *scenario, int task);
int page_owner(const Scenario *scenario, SpaceId space, uint64_t page); /* A task, or -1. */

/* hardware.c: what one kind of view needs, or NULL for a view that needs nothing more. */
cJSON *describe_for_view(const Run *run, const char *view);

/* past.c: the whole run's history. */
cJSON *describe_history(const Run *run);
cJSON *describe_timeline(const Run *run, Time from, Time to, int columns);
typedef void JsonSink(void *context, const cJSON *json);
void describe_trace_events(const Run *run, JsonSink *sink, void *context); /* For Perfetto. */
