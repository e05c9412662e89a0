/* FIFO, or first come, first served: tasks run in order of arrival, each until it blocks or exits.
 *
 * No policy makes fewer switches. But short tasks that arrive behind a long one must wait for all
 * of it, which is called the convoy effect. */
#include "core/kernel/sched/common.h"

static Task *pick_next_task(RunQueue *rq) { return rq->queue->waiting.first; }

const SchedClass fifo_class = {
    .name = "fifo",
    .set_defaults = without_slices,
    .pick_next_task = pick_next_task,
    .next_tick = never_tick,
};
