/* Operations that several policies have in common. */
#pragma once

#include "core/kernel/sched/class.h"

/* For a policy with no slices: its set_defaults and its next_tick. */
void without_slices(KernelConfig *config, int cores);
Time never_tick(const RunQueue *rq);

/* The task_tick of a policy that picks afresh after every slice. With nobody waiting, a task
 * carries on past the end of its slice. */
void resched_after_slice(RunQueue *rq);

/* The rest are for a policy that keeps its tasks in the sorted queue. A running task may keep its
 * place there, so that it is still in front of its equals if it is preempted. */

static inline void queue_last(RunQueue *rq, Task *task, int64_t key) {
  sorted_put_last(&rq->queue->sorted, &task->place, key);
}

static inline void change_key(RunQueue *rq, Task *task, int64_t key) {
  sorted_change_key(&rq->queue->sorted, &task->place, key);
}

void leave_sorted(RunQueue *rq, Task *task);
Task *pick_first_sorted(RunQueue *rq);
Task *next_waiting_sorted(const RunQueue *rq, const Task *task);
void yield_to_equals(RunQueue *rq);

/* A waiting task stands in front of the running one. */
bool curr_is_overtaken(const RunQueue *rq);

/* The get_standing of SJF and STCF. */
void get_burst_left(const RunQueue *rq, const Task *task, Standing *standing);
