/* Round robin: tasks run in order of arrival, each for at most one slice.
 *
 * A task that wakes, or whose slice is over, joins the end of the queue. The run queue's list of
 * waiting tasks is kept in just that order, so there is little left to do here. */
#include "core/kernel/sched/class.h"

typedef struct {
  Time turn_start;
} RoundRobin;

static Task *pick_next_task(RunQueue *rq) { return rq->waiting.first; }

static void set_next_task(RunQueue *rq, Task *task) {
  (void)task;
  RoundRobin *state = rq->policy_state;
  state->turn_start = rq->clock;
}

/* With nobody waiting, a task carries on past the end of its slice. */
static void task_tick(RunQueue *rq) {
  const RoundRobin *state = rq->policy_state;
  bool slice_is_over = rq->clock - state->turn_start >= rq->config->slice;
  if (slice_is_over && rq->waiting.count > 0) resched_curr(rq, REASON_SLICE);
}

/* As an option, a task that wakes jumps the queue. That favours those that mostly sleep. */
static bool wakeup_preempt(RunQueue *rq, Task *woken) {
  if (!rq->config->wake_preempts) return false;
  list_remove(&rq->waiting, woken);
  list_add_first(&rq->waiting, woken);
  return true;
}

const SchedClass round_robin_class = {
    .name = "round-robin",
    .settings = (const char *const[]){"wake_preempts", NULL},
    .state_bytes = sizeof(RoundRobin),
    .pick_next_task = pick_next_task,
    .set_next_task = set_next_task,
    .task_tick = task_tick,
    .wakeup_preempt = wakeup_preempt,
};
