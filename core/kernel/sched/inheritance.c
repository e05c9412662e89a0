#include "core/kernel/sched/inheritance.h"

#include "core/kernel/sched/core.h"

/* Of all that wait for a lock that the task holds, the most urgent, if it is more so than the task
 * itself. Otherwise NULL. */
static const Task *find_lender(const Kernel *kernel, const Task *holder) {
  const Task *lender = NULL;
  int priority = holder->spec->priority;
  for (const Op *op = holder->spec->program.ops; op->kind != OP_EXIT; op++) {
    if (op->kind != OP_LOCK || kernel->channels[op->target].holder != holder) continue;
    const SortedNode *first = sorted_first(&kernel->channels[op->target].by_priority);
    if (!first || first->task->priority >= priority) continue;
    lender = first->task;
    priority = lender->priority;
  }
  return lender;
}

/* The holder may itself be waiting for another lock, so the change is passed down the chain. */
void update_inherited_priority(Kernel *kernel, Task *task, Time now) {
  if (!kernel->config->inheritance) return;
  while (task) {
    const Task *lender = find_lender(kernel, task);
    int priority = lender ? lender->priority : task->spec->priority;
    if (priority == task->priority) return;
    const char *change = priority < task->priority ? "inherit" : "disinherit";
    announce(&kernel->cores[task->core].rq, change, task, lender);
    set_task_priority(kernel, task, priority, now);

    if (!place_is_queued(&task->lock_place)) return;
    Channel *awaited = &kernel->channels[task->saved.call.op->target];
    sorted_change_key(&awaited->by_priority, &task->lock_place, priority);
    task = awaited->holder;
  }
}

void note_lock_waiter(Kernel *kernel, const Core *core, Channel *lock) {
  if (!kernel->config->sched_class->prio_changed) return;
  Task *waiter = core->current;
  sorted_put_last(&lock->by_priority, &waiter->lock_place, waiter->priority);
  update_inherited_priority(kernel, lock->holder, core_time(core));
}

void choose_lock_waiter(Channel *lock) {
  SortedNode *first = sorted_first(&lock->by_priority);
  if (!first) return;
  sorted_remove(&lock->by_priority, first);
  list_remove(&lock->waiters, first->task);
  list_add_first(&lock->waiters, first->task);
}
