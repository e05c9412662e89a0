#include "core/kernel/sched/shared_queue.h"

#include "core/kernel/sched/core.h"

/* A core that has been sent an interrupt already is spoken for. */
static bool is_free(const Core *core) {
  return core->power == POWER_HALTED && core->clock->due == NEVER;
}

/* The task's last core is preferred, since its caches may still be warm. */
static Core *find_free_core(Kernel *kernel, const Task *task) {
  if (is_free(&kernel->cores[task->core])) return &kernel->cores[task->core];
  for (int id = 0; id < kernel->core_count; id++)
    if (is_free(&kernel->cores[id])) return &kernel->cores[id];
  return NULL;
}

static Core *find_core_to_preempt(Kernel *kernel, Task *task, Time time) {
  const SchedClass *policy = kernel->config->sched_class;
  if (!policy->wakeup_preempt) return NULL;
  Core *chosen = NULL;
  for (int id = 0; id < kernel->core_count; id++) {
    Core *core = &kernel->cores[id];
    bool preempts = policy->wakeup_preempt(rq_at(core, time), task);
    if (!preempts || !core_is_busy(core) || core->rq.need_resched.set) continue;
    if (!chosen || place_is_before(&chosen->rq.curr->place, &core->rq.curr->place)) chosen = core;
  }
  return chosen;
}

Core *find_core_for(Kernel *kernel, Task *task, Time time) {
  Core *free_core = find_free_core(kernel, task);
  return free_core ? free_core : find_core_to_preempt(kernel, task, time);
}

/* The lock */

bool lock_queue(Kernel *kernel, Core *core) {
  if (!kernel->config->shared_queue) return true;
  QueueLock *lock = &kernel->queue_lock;
  if (lock->holder && lock->holder != core) {
    lock->spinning |= core_bit(core->id);
    core->clock->due = NEVER;
    return false;
  }
  lock->holder = core;
  lock->spinning &= ~core_bit(core->id);
  charge(kernel, core, CAUSE_SCHEDULER, MAX(lock->released_at - core_time(core), 0));
  return true;
}

void keep_queue_locked_until(Kernel *kernel, Time time) {
  kernel->queue_lock.released_at = MAX(kernel->queue_lock.released_at, time);
}

/* The lock goes to whichever core has spun for longest. */
void unlock_queue(Kernel *kernel, const Core *core) {
  QueueLock *lock = &kernel->queue_lock;
  if (lock->holder != core) return;
  lock->holder = NULL;
  keep_queue_locked_until(kernel, core_time(core));
  for (int id = 0; id < kernel->core_count; id++) {
    const Core *other = &kernel->cores[id];
    if (!mask_has(lock->spinning, id)) continue;
    if (!lock->holder || core_time(other) < core_time(lock->holder)) lock->holder = other;
  }
  if (lock->holder) clock_interrupt(lock->holder->clock, lock->released_at);
}
