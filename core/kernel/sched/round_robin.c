/* Round robin: tasks run in order of arrival, each for at most one slice.
 *
 * A task that wakes, or whose slice is over, joins the end of the queue. The list of waiting tasks
 * is kept in just that order, so there is little left to do here. */
#include "core/kernel/sched/common.h"

static Task *pick_next_task(RunQueue *rq) { return rq->queue->waiting.first; }

/* A task may arrive at the very moment when a slice ends, and textbooks differ on which of the two
 * joins the queue first. Left alone, the arrival does. */
static void put_prev_task(RunQueue *rq, Task *task) {
  if (rq->config->arrival_first || rq->need_resched.reason != REASON_SLICE) return;
  Task *behind = task->previous;
  while (behind && behind->stats.woken_at >= rq->tick_due) behind = behind->previous;
  list_remove(&rq->queue->waiting, task);
  list_add_after(&rq->queue->waiting, behind, task);
}

/* As an option, a task that wakes jumps the queue. That favours those that mostly sleep. */
static bool wakeup_preempt(RunQueue *rq, Task *woken) {
  if (!rq->config->wake_preempts || woken->is_arriving) return false;
  list_remove(&rq->queue->waiting, woken);
  list_add_first(&rq->queue->waiting, woken);
  return true;
}

static void set_defaults(KernelConfig *config, int cores) {
  (void)cores;
  config->arrival_first = true;
  config->exact_slices = false;
}

const SchedClass round_robin_class = {
    .name = "round-robin",
    .settings =
        (const char *const[]){"slice", "instructions", "arrival_first", "wake_preempts", NULL},
    .set_defaults = set_defaults,
    .starts_first_task = true,
    .put_prev_task = put_prev_task,
    .pick_next_task = pick_next_task,
    .task_tick = resched_after_slice,
    .wakeup_preempt = wakeup_preempt,
};
