#include "core/workload/runtimes.h"

#include "core/util/format.h"
#include <stdio.h>
#include <string.h>

/* The channel's name has spaces in it, so no program can name it. */
bool workload_add_runtime(Workload *workload, int *runtime, Error *error) {
  Label name;
  snprintf(name.text, sizeof name.text, "work queue %zu", workload->runtime_count + 1);
  int channel;
  if (!symbols_channel(&workload->symbols, name.text, false, &channel, error)) return false;
  RuntimeSpec spec = {
      .carriers = (int)workload->group_count - 1,
      .park = {.kind = OP_WAIT, .target = channel, .amount = 1},
      .unpark = {.kind = OP_SIGNAL, .target = channel, .amount = 1},
  };
  *runtime = (int)workload->runtime_count;
  APPEND(workload->runtimes, workload->runtime_count, spec);
  return true;
}

bool workload_find_runtime(const Workload *workload, const char *name, int *runtime, Error *error) {
  for (size_t id = 0; id < workload->runtime_count; id++) {
    const Group *carriers = &workload->groups[workload->runtimes[id].carriers];
    if (strcmp(carriers->name, name) != 0) continue;
    if (carriers->count == 0) return fail(error, "there are no carriers in \"%s\"", name);
    *runtime = (int)id;
    return true;
  }
  return fail(error, "no earlier entry with \"carrier\": true is named \"%s\"", name);
}

bool runtime_serves(const Op *op) {
  switch (op->kind) {
  case OP_YIELD:
  case OP_EXIT:
  case OP_LOCK:
  case OP_UNLOCK:
  case OP_WAIT:
  case OP_SIGNAL:
  case OP_BROADCAST: return true;
  default: return false;
  }
}

/* Channels */

static bool uses_runtime_channel(const TaskSpec *task, const Op *op) {
  return task->kind == THREAD_USER && op_uses_channel(op) && runtime_serves(op);
}

static bool refuse_channel(const Workload *workload, int channel, const TaskSpec *owner,
                           const char *intruder, Error *error) {
  return fail(error,
              "the user thread %s uses \"%s\" without the kernel, so %s cannot use it through the "
              "kernel or another runtime. For that, use a pipe that is only read and written",
              owner->name, workload->symbols.channels[channel].name, intruder);
}

/* `owners` has, by channel, a user thread that uses it through its runtime. */
static bool check_against_owners(const Workload *workload, const TaskSpec *const *owners,
                                 Error *error) {
  for (size_t id = 0; id < workload->task_count; id++) {
    const TaskSpec *task = &workload->tasks[id];
    for (const Op *op = task->program.ops; op->kind != OP_EXIT; op++) {
      if (!op_uses_channel(op) || !owners[op->target]) continue;
      const TaskSpec *owner = owners[op->target];
      if (uses_runtime_channel(task, op) && task->runtime == owner->runtime) continue;
      return refuse_channel(workload, op->target, owner, task->name, error);
    }
  }
  int arrivals = workload->arrivals.channel;
  if (workload->arrivals.mean_gap == 0 || !owners[arrivals]) return true;
  return refuse_channel(workload, arrivals, owners[arrivals], "arrivals", error);
}

bool workload_check_runtime_channels(const Workload *workload, Error *error) {
  if (workload->runtime_count == 0) return true;
  const TaskSpec **owners = allocate(workload->symbols.channel_count, sizeof(const TaskSpec *));
  for (size_t id = 0; id < workload->task_count; id++) {
    const TaskSpec *task = &workload->tasks[id];
    for (const Op *op = task->program.ops; op->kind != OP_EXIT; op++)
      if (uses_runtime_channel(task, op) && !owners[op->target]) owners[op->target] = task;
  }
  bool ok = check_against_owners(workload, owners, error);
  free(owners);
  return ok;
}
