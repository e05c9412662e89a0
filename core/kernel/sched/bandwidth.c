#include "core/kernel/sched/bandwidth.h"

static const Group *group_of(const Kernel *kernel, const Task *task) {
  return &kernel->workload->groups[task->spec->group];
}

/* The group's account, credited with a quota for each period that has begun since it was last
 * looked at. Quota that goes unused is not saved up. */
static Bandwidth *refreshed_bandwidth(Kernel *kernel, const Task *task, Time now) {
  const Group *group = group_of(kernel, task);
  Bandwidth *bandwidth = &kernel->bandwidths[task->spec->group];
  if (now < bandwidth->period_end) return bandwidth;

  int64_t periods = (now - bandwidth->period_end) / group->period + 1;
  bandwidth->period_end += periods * group->period;
  if (bandwidth->used / group->quota < periods)
    bandwidth->used = 0;
  else
    bandwidth->used -= periods * group->quota;
  return bandwidth;
}

void charge_quota(Kernel *kernel, Core *core) {
  const Task *task = core->rq.curr;
  if (group_of(kernel, task)->quota == 0) return;
  Time now = core_time(core);
  Bandwidth *bandwidth = refreshed_bandwidth(kernel, task, now);
  bandwidth->used += now - core->quota_charged_until;
  core->quota_charged_until = now;
}

bool out_of_quota(Kernel *kernel, const Task *task, Time now) {
  Time quota = group_of(kernel, task)->quota;
  return quota > 0 && refreshed_bandwidth(kernel, task, now)->used >= quota;
}

void throttle(Kernel *kernel, Task *task, Time now) {
  Time period_end = kernel->bandwidths[task->spec->group].period_end;
  set_task_state(kernel, task, TASK_THROTTLED, now);
  timers_add(&kernel->engine->timers, (Timer){.expires = period_end, .owner = task->id});
}
