/* STCF, shortest time to completion first: SJF with preemption. It is also called shortest
 * remaining time first.
 *
 * Whenever a task arrives or wakes, it takes the core if it has less left to do than the running
 * task. On a tie the running task carries on, which saves a switch. As under SJF, what a task has
 * left is the rest of its present CPU burst. */
#include "core/kernel/sched/common.h"

static void enqueue_task(RunQueue *rq, Task *task) { queue_last(rq, task, burst_left(rq, task)); }

static void sort_by_time_left(RunQueue *rq, Task *task) {
  change_key(rq, task, burst_left(rq, task));
}

static bool wakeup_preempt(RunQueue *rq, Task *woken) {
  if (!rq_is_busy(rq)) return false;
  sort_by_time_left(rq, rq->curr);
  return woken->place.key < rq->curr->place.key;
}

const SchedClass stcf_class = {
    .name = "stcf",
    .set_defaults = without_slices,
    .needs_burst_lengths = true,
    .enqueue_task = enqueue_task,
    .dequeue_task = leave_sorted,
    .put_prev_task = sort_by_time_left,
    .pick_next_task = pick_first_sorted,
    .next_tick = never_tick,
    .yield_task = yield_to_equals,
    .wakeup_preempt = wakeup_preempt,
    .next_waiting = next_waiting_sorted,
    .get_standing = get_burst_left,
};
