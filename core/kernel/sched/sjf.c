/* SJF, shortest job first: the shortest of the waiting tasks runs, until it blocks or exits.
 *
 * If all arrive together, no order gives a lower mean turnaround. One that arrives late must still
 * wait for whichever is running, and a long one can wait for ever. A task that does I/O counts as a
 * series of jobs, one for each CPU burst. */
#include "core/kernel/sched/common.h"

static void queue_by_length(RunQueue *rq, Task *task) {
  queue_last(rq, task, burst_left(rq, task));
}

const SchedClass sjf_class = {
    .name = "sjf",
    .set_defaults = without_slices,
    .needs_burst_lengths = true,
    .enqueue_task = queue_by_length,
    .dequeue_task = leave_sorted,
    .put_prev_task = queue_by_length,
    .pick_next_task = pick_first_sorted,
    .next_tick = never_tick,
    .next_waiting = next_waiting_sorted,
    .get_standing = get_burst_left,
};
