/* A run as JSON. Views draw it, captions quote it, and `run --json` prints it.
 *
 * schemas/frame.schema.json describes every field. */
#pragma once

#include "core/describe/timeline.h"
#include "core/sim/run.h"
#include "core/util/json.h"

/* The step where the run stands: totals, the ledger, tasks, groups and the last event. */
cJSON *describe_state(const Run *run, size_t max_tasks);
cJSON *describe_tasks(const Run *run, size_t max_tasks);

/* What one kind of view needs at this step, or NULL for a view that needs nothing more. */
cJSON *describe_for_view(const Run *run, const char *view);

/* The whole run's past. */
cJSON *describe_history(const Run *run);

/* Where a timeline's cursor stands: at the end of the latest event. */
Time cursor_time(const Run *run);
