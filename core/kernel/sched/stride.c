/* Stride scheduling: the shares of a lottery, with nothing left to chance.
 *
 * A task's stride is a large number divided by its tickets. For each slice that the task runs, its
 * pass grows by its stride, and the task with the lowest pass runs next. Part of a slice costs that
 * part of a stride, so a pass is kept here as running time per ticket. */
#include "core/kernel/sched/common.h"

enum { STRIDE_OF_ONE_TICKET = 10000 }; /* OSTEP's large number. Only a reader sees it. */

typedef struct {
  Time runtime;     /* Since it joined the queue. */
  Time first_pass;  /* When it did. */
  Time lead_at_end; /* How far it was past the global pass when it last left. */
} Entity;

typedef struct {
  Time global_pass; /* The lowest in the queue. It never falls. */
} Stride;

static Time pass_of(const RunQueue *rq, const Task *task) {
  const Entity *entity = task->sched_entity;
  Time runtime = entity->runtime + uncharged_runtime(rq, task);
  return entity->first_pass + runtime / task->spec->tickets;
}

static void update_curr(RunQueue *rq) {
  Stride *stride = rq->queue->policy_state;
  Entity *entity = rq->curr->sched_entity;
  entity->runtime += take_runtime(rq);
  change_key(rq, rq->curr, pass_of(rq, rq->curr));
  stride->global_pass = MAX(stride->global_pass, sorted_first(&rq->queue->sorted)->key);
}

/* A newcomer with a pass of 0 would keep the core until it had caught up. So it starts from the
 * global pass, and a task that returns is as far past that as it was when it left. */
static void enqueue_task(RunQueue *rq, Task *task) {
  const Stride *stride = rq->queue->policy_state;
  Entity *entity = task->sched_entity;
  entity->runtime = 0;
  entity->first_pass = stride->global_pass + entity->lead_at_end;
  queue_last(rq, task, entity->first_pass);
}

static void dequeue_task(RunQueue *rq, Task *task) {
  const Stride *stride = rq->queue->policy_state;
  Entity *entity = task->sched_entity;
  entity->lead_at_end = task->place.key - stride->global_pass;
  leave_sorted(rq, task);
}

static void get_standing(const RunQueue *rq, const Task *task, Standing *standing) {
  standing->pass = (double)pass_of(rq, task) * STRIDE_OF_ONE_TICKET / (double)rq->config->slice;
}

const SchedClass stride_class = {
    .name = "stride",
    .settings = (const char *const[]){"tickets", "slice", "instructions", NULL},
    .state_bytes = sizeof(Stride),
    .entity_bytes = sizeof(Entity),
    .update_curr = update_curr,
    .enqueue_task = enqueue_task,
    .dequeue_task = dequeue_task,
    .pick_next_task = pick_first_sorted,
    .task_tick = resched_after_slice,
    .yield_task = yield_to_equals,
    .next_waiting = next_waiting_sorted,
    .get_standing = get_standing,
};
