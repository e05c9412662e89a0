#include "core/kernel/sched/standing.h"

static const Task *next_waiting(const Kernel *kernel, const Core *core, const Task *task) {
  const SchedClass *policy = kernel->config->sched_class;
  if (policy->next_waiting) return policy->next_waiting(&core->rq, task);
  return task ? task->next : core->rq.queue->waiting.first;
}

int waiting_in_order(const Kernel *kernel, const Core *core, const Task **tasks, int most) {
  const Task *task = NULL;
  for (int count = 0; count < most; count++) {
    task = next_waiting(kernel, core, task);
    if (!task) return count;
    tasks[count] = task;
  }
  return most;
}

Standing standing_of(const Kernel *kernel, const Task *task, Time now) {
  const SchedClass *policy = kernel->config->sched_class;
  Standing standing = {0};
  if (task_is_idle(task) || task->spec->kind == THREAD_USER) return standing;
  if (!policy->get_standing) return standing;
  RunQueue rq = kernel->cores[task->core].rq;
  rq.clock = now;
  policy->get_standing(&rq, task, &standing);
  return standing;
}
