/* MLFQ, the multi-level feedback queue. It learns which tasks are short or interactive by watching
 * them. The rules have the numbers that OSTEP gives them:
 *
 *   1. A task on a higher level runs before one on a lower level, and preempts it.
 *   2. Tasks on one level take turns, with that level's slice.
 *   3. A new task starts on the top level.
 *   4. A task that has used its allotment on a level moves down, however often it has blocked.
 *   5. Every so often, a boost moves all tasks to the top level.
 *
 * A task's key in the sorted queue is its level, with 0 at the top. That is all of rule 1. */
#include "core/kernel/sched/common.h"

enum { TOP = 0 };

typedef struct {
  int level;
  int allotment_left; /* In slices. Zero until the task first arrives. */
  Time slice_left;
  Time boosted_at;
} Entity;

typedef struct {
  Time boosted_at;
} Mlfq;

static Entity *entity_of(const Task *task) { return task->sched_entity; }

static void enter_level(const RunQueue *rq, Entity *entity, int level) {
  entity->level = level;
  entity->allotment_left = rq->config->levels[level].allotment;
  entity->slice_left = rq->config->levels[level].slice;
}

/* Rules 3 and 5 */

static Time latest_boost(const RunQueue *rq) {
  const Mlfq *mlfq = rq->queue->policy_state;
  if (rq->config->boost == 0) return 0;
  return MAX(rq->clock - rq->clock % rq->config->boost, mlfq->boosted_at);
}

/* A boost does not visit every task. Each finds out that there has been one when it next joins a
 * queue or runs. */
static void start_at_top_if_due(const RunQueue *rq, Entity *entity) {
  bool is_new = entity->allotment_left == 0;
  if (!is_new && entity->boosted_at >= latest_boost(rq)) return;
  entity->boosted_at = latest_boost(rq);
  enter_level(rq, entity, TOP);
}

/* The lower levels join the end of the top one, lowest first. Returns whether a boost was due. */
static bool boost_if_due(RunQueue *rq) {
  Mlfq *mlfq = rq->queue->policy_state;
  if (mlfq->boosted_at == latest_boost(rq)) return false;
  mlfq->boosted_at = latest_boost(rq);
  for (int level = rq->config->level_count - 1; level > TOP; level--) {
    for (;;) {
      const SortedNode *first = sorted_first_with_key(&rq->queue->sorted, level);
      if (!first) break;
      queue_last(rq, first->task, TOP);
    }
  }
  return true;
}

/* Rules 2 and 4 */

static void end_slice(RunQueue *rq, Task *task) {
  Entity *entity = entity_of(task);
  int bottom = rq->config->level_count - 1;
  entity->slice_left = rq->config->levels[entity->level].slice;
  entity->allotment_left--;
  if (entity->allotment_left == 0) {
    if (entity->level < bottom) announce(rq, "demote", task, NULL);
    enter_level(rq, entity, MIN(entity->level + 1, bottom));
  }
  queue_last(rq, task, entity->level);
  if (curr_is_overtaken(rq)) resched_curr(rq, REASON_SLICE);
}

static bool is_blocking(const RunQueue *rq, const Task *task) {
  return task->state == TASK_BLOCKED || burst_left(rq, task) == 0;
}

/* With stay_after_io, rule 4 is OSTEP's first attempt at it: a task that blocks starts its level
 * afresh. A task can then stay on top for ever, by blocking just before each slice ends. */
static void charge_curr(RunQueue *rq) {
  Entity *entity = entity_of(rq->curr);
  Time runtime = take_runtime(rq);
  if (runtime == 0) return;
  entity->slice_left -= runtime;
  bool slice_is_over = entity->slice_left <= 0;
  if (rq->config->stay_after_io && is_blocking(rq, rq->curr))
    enter_level(rq, entity, entity->level);
  if (slice_is_over) end_slice(rq, rq->curr);
}

static void update_curr(RunQueue *rq) {
  Entity *entity = entity_of(rq->curr);
  charge_curr(rq);
  if (boost_if_due(rq)) announce(rq, "boost", rq->curr, NULL);
  start_at_top_if_due(rq, entity);
  change_key(rq, rq->curr, entity->level);
}

static Time next_tick(const RunQueue *rq) {
  Time slice_end = rq->charged_until + entity_of(rq->curr)->slice_left;
  if (rq->config->boost == 0) return slice_end;
  return MIN(slice_end, latest_boost(rq) + rq->config->boost);
}

static void task_tick(RunQueue *rq) {
  if (curr_is_overtaken(rq)) resched_curr(rq, REASON_OUTRANKED);
}

/* The queue */

static void enqueue_task(RunQueue *rq, Task *task) {
  start_at_top_if_due(rq, entity_of(task));
  queue_last(rq, task, entity_of(task)->level);
}

/* As an option, a task that wakes goes to the front of its level. */
static bool wakeup_preempt(RunQueue *rq, Task *woken) {
  if (rq->config->wake_preempts && !woken->is_arriving)
    sorted_put_first(&rq->queue->sorted, &woken->place, woken->place.key);
  return rq_is_busy(rq) && place_is_before(&woken->place, &rq->curr->place);
}

static Task *pick_next_task(RunQueue *rq) {
  boost_if_due(rq);
  return pick_first_sorted(rq);
}

static void set_next_task(RunQueue *rq, Task *task) { start_at_top_if_due(rq, entity_of(task)); }

static void get_standing(const RunQueue *rq, const Task *task, Standing *standing) {
  Entity entity = *entity_of(task);
  entity.slice_left -= MIN(uncharged_runtime(rq, task), entity.slice_left);
  if (!place_is_queued(&task->place) || task->place.key == TOP) start_at_top_if_due(rq, &entity);
  standing->level = entity.level;
  standing->allotment_left = entity.allotment_left;
  standing->slice_left = entity.slice_left;
}

static void set_defaults(KernelConfig *config, int cores) {
  (void)cores;
  config->slice = 10 * MS;
  config->level_count = 3;
}

const SchedClass mlfq_class = {
    .name = "mlfq",
    .settings = (const char *const[]){"slice", "levels", "boost", "stay_after_io", "arrival_first",
                                      "wake_preempts", NULL},
    .set_defaults = set_defaults,
    .state_bytes = sizeof(Mlfq),
    .entity_bytes = sizeof(Entity),
    .update_curr = update_curr,
    .enqueue_task = enqueue_task,
    .dequeue_task = leave_sorted,
    .pick_next_task = pick_next_task,
    .set_next_task = set_next_task,
    .next_tick = next_tick,
    .task_tick = task_tick,
    .yield_task = yield_to_equals,
    .wakeup_preempt = wakeup_preempt,
    .next_waiting = next_waiting_sorted,
    .get_standing = get_standing,
};
