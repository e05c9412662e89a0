/* Lottery scheduling: for each slice a ticket is drawn at random, and its holder runs.
 *
 * In the long run, each task's share of the core is its share of the tickets. Over a few slices it
 * can be far from that. Not modelled: currencies, transfers and compensation tickets. */
#include "core/kernel/sched/common.h"
#include "core/util/random.h"

/* The last draw that the task won. */
typedef struct {
  uint32_t ticket, tickets;
} Draw;

/* The waiting tasks stand in the order in which they were declared, and so do their tickets. */
static void enter_draw(RunQueue *rq, Task *task) {
  task->place.tickets = (uint32_t)task->spec->tickets;
  queue_last(rq, task, task->id);
}

static Task *pick_next_task(RunQueue *rq) {
  uint32_t tickets = sorted_tickets(&rq->queue->sorted);
  if (tickets == 0) return NULL;
  uint32_t ticket = random_below(&rq->queue->random, tickets);
  Task *winner = sorted_holder_of(&rq->queue->sorted, ticket)->task;
  Draw *draw = winner->sched_entity;
  *draw = (Draw){.ticket = ticket, .tickets = tickets};
  return winner;
}

static void get_standing(const RunQueue *rq, const Task *task, Standing *standing) {
  (void)rq;
  const Draw *draw = task->sched_entity;
  standing->winning_ticket = draw->ticket;
  standing->tickets_in_draw = draw->tickets;
}

const SchedClass lottery_class = {
    .name = "lottery",
    .settings = (const char *const[]){"tickets", "slice", "instructions", NULL},
    .entity_bytes = sizeof(Draw),
    .enqueue_task = enter_draw,
    .dequeue_task = leave_sorted,
    .put_prev_task = enter_draw,
    .pick_next_task = pick_next_task,
    .set_next_task = leave_sorted,
    .task_tick = resched_after_slice,
    .next_waiting = next_waiting_sorted,
    .get_standing = get_standing,
};
