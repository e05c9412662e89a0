/* Priority scheduling: the most urgent task runs, which is the one with the lowest number.
 *
 * Tasks of equal priority go in order of arrival, and take turns if there is a slice. If the policy
 * is preemptive, a more urgent task takes the core as soon as it is ready.
 *
 * A steady supply of urgent tasks starves the rest, and ageing is the cure. A task's number falls
 * by one for each period that it waits, as far as 0. It keeps what it has gained for one turn. */
#include "core/kernel/sched/common.h"

typedef struct {
  int gain; /* From ageing, for the turn that it is having. */
  Time slice_used;
} Entity;

static Entity *entity_of(const Task *task) { return task->sched_entity; }

/* Ageing */

static int gain_from_waiting(const RunQueue *rq, const Task *task) {
  if (rq->config->ageing == 0) return 0;
  Time waited = MAX(rq->clock - task->stats.ready_since, 0);
  return (int)MIN(waited / rq->config->ageing, task->priority);
}

static int priority_now(const RunQueue *rq, const Task *task) {
  int gain = task->state == TASK_READY ? gain_from_waiting(rq, task) : entity_of(task)->gain;
  return MAX(task->priority - gain, 0);
}

/* All waiting tasks age at one rate, so none ever passes another, and the queue never has to be
 * sorted again. They stand in the order in which they would reach priority 0. */
static int64_t key_of(const RunQueue *rq, const Task *task) {
  Time ageing = rq->config->ageing;
  if (ageing == 0) return task->priority;
  if (task->state == TASK_READY) return task->stats.ready_since + task->priority * ageing;
  return rq->clock + priority_now(rq, task) * ageing;
}

/* When the first of the waiting tasks will have aged past the running one. */
static Time outranked_at(const RunQueue *rq) {
  const Task *first = next_waiting_sorted(rq, NULL);
  int to_beat = priority_now(rq, rq->curr);
  if (!first || !rq->config->preemptive || rq->config->ageing == 0 || to_beat == 0) return NEVER;
  return first->stats.ready_since + (first->priority - to_beat + 1) * rq->config->ageing;
}

/* The queue */

static void sort_again(RunQueue *rq, Task *task) { change_key(rq, task, key_of(rq, task)); }

static void start_afresh(RunQueue *rq, Task *task) {
  *entity_of(task) = (Entity){0};
  queue_last(rq, task, key_of(rq, task));
}

static void dequeue_task(RunQueue *rq, Task *task) {
  entity_of(task)->gain = 0;
  leave_sorted(rq, task);
}

static void set_next_task(RunQueue *rq, Task *task) {
  entity_of(task)->gain = gain_from_waiting(rq, task);
  if (entity_of(task)->gain > 0) announce(rq, "age", task, NULL);
}

/* Preemption */

static bool should_preempt(const RunQueue *rq, const Task *task) {
  if (!task || !rq->config->preemptive || !rq_is_busy(rq)) return false;
  return priority_now(rq, task) < priority_now(rq, rq->curr);
}

static bool wakeup_preempt(RunQueue *rq, Task *woken) {
  if (!should_preempt(rq, woken)) return false;
  sort_again(rq, rq->curr);
  return true;
}

static void resched_if_outranked(RunQueue *rq) {
  if (should_preempt(rq, pick_first_sorted(rq))) resched_curr(rq, REASON_OUTRANKED);
}

static void prio_changed(RunQueue *rq, Task *task) {
  sort_again(rq, task);
  if (task == rq->curr) resched_if_outranked(rq);
}

/* Slices */

static void update_curr(RunQueue *rq) {
  Entity *entity = entity_of(rq->curr);
  entity->slice_used += take_runtime(rq);
  if (rq->config->slice == 0 || entity->slice_used < rq->config->slice) return;
  start_afresh(rq, rq->curr);
  if (curr_is_overtaken(rq)) resched_curr(rq, REASON_SLICE);
}

static Time next_tick(const RunQueue *rq) {
  if (rq->config->slice == 0) return outranked_at(rq);
  Time slice_end = rq->charged_until + rq->config->slice - entity_of(rq->curr)->slice_used;
  return MIN(slice_end, outranked_at(rq));
}

static void get_standing(const RunQueue *rq, const Task *task, Standing *standing) {
  standing->priority = priority_now(rq, task);
}

static void set_defaults(KernelConfig *config, int cores) {
  without_slices(config, cores);
  config->preemptive = true;
  config->arrival_first = true;
}

const SchedClass priority_class = {
    .name = "priority",
    .settings = (const char *const[]){"priority", "preemptive", "ageing", "inheritance", "slice",
                                      "arrival_first", NULL},
    .set_defaults = set_defaults,
    .entity_bytes = sizeof(Entity),
    .update_curr = update_curr,
    .enqueue_task = start_afresh,
    .dequeue_task = dequeue_task,
    .put_prev_task = sort_again,
    .pick_next_task = pick_first_sorted,
    .set_next_task = set_next_task,
    .next_tick = next_tick,
    .task_tick = resched_if_outranked,
    .yield_task = yield_to_equals,
    .wakeup_preempt = wakeup_preempt,
    .prio_changed = prio_changed,
    .next_waiting = next_waiting_sorted,
    .get_standing = get_standing,
};
