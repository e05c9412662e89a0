/* EEVDF, earliest eligible virtual deadline first: Linux 6.12's policy for ordinary tasks.
 *
 * Each task has a weight, and a virtual runtime that grows as it runs: the heavier the task, the
 * more slowly. On a perfectly fair core, all would have the same. A task's lag is how far it is
 * behind the weighted average, and it is eligible unless it is ahead. Its deadline is the virtual
 * runtime at which its slice will end. Of the eligible tasks, the earliest deadline runs.
 *
 * Functions have the names of their counterparts in kernel/sched/fair.c.
 * Not modelled: groups, slices of different lengths, and a forked task's first half slice. */
#include "core/kernel/sched/common.h"

typedef int64_t VirtualTime; /* In weighted nanoseconds. */
typedef __int128 WeightedSum;

typedef struct {
  Task *task;
  int64_t weight;
  VirtualTime vruntime, deadline;
  VirtualTime lag;      /* When it last left a queue. */
  bool keeps_deadline;  /* It left part-way through a slice without sleeping, and will finish it. */
  RunQueue *delayed_on; /* It is asleep, but still counted in this queue. See dequeue_task. */
} Entity;

/* The sorted queue holds all but curr, by deadline. The two sums are over those that it holds. */
typedef struct {
  Entity *curr;       /* NULL when none is running. */
  Time exec_start;    /* curr has been charged up to here. */
  bool slice_is_safe; /* curr is within the slice that it was picked with. */
  int64_t weight_sum;
  WeightedSum weighted_vruntime_sum;
} FairQueue;

static FairQueue *fair_queue(const RunQueue *rq) { return rq->queue->policy_state; }

/* Weights */

enum { MIN_NICE = -20, NICE_0_WEIGHT = 1024 };

/* Each step of nice is a factor of about 1.25, which between two tasks is a tenth of the core. */
static const int weight_by_nice[] = {
    88761, 71755, 56483, 46273, 36291, 29154, 23254, 18705, 14949, 11916, /* -20 to -11 */
    9548,  7620,  6100,  4904,  3906,  3121,  2501,  1991,  1586,  1277,  /* -10 to -1 */
    1024,  820,   655,   526,   423,   335,   272,   215,   172,   137,   /* 0 to 9 */
    110,   87,    70,    56,    45,    36,    29,    23,    18,    15,    /* 10 to 19 */
};

/* What running for a time adds to a task's virtual runtime. */
static VirtualTime calc_delta_fair(Time time, const Entity *entity) {
  return time / NS * NICE_0_WEIGHT / entity->weight;
}

/* The queue */

static void add_to_tree(RunQueue *rq, Entity *entity) {
  FairQueue *queue = fair_queue(rq);
  entity->task->place.vruntime = entity->vruntime;
  queue_last(rq, entity->task, entity->deadline);
  queue->weight_sum += entity->weight;
  queue->weighted_vruntime_sum += (WeightedSum)entity->weight * entity->vruntime;
}

static void remove_from_tree(RunQueue *rq, Entity *entity) {
  FairQueue *queue = fair_queue(rq);
  leave_sorted(rq, entity->task);
  queue->weight_sum -= entity->weight;
  queue->weighted_vruntime_sum -= (WeightedSum)entity->weight * entity->vruntime;
}

static bool curr_is_alone(const FairQueue *queue) { return queue->weight_sum == 0; }

static int64_t total_weight(const FairQueue *queue) {
  return queue->weight_sum + (queue->curr ? queue->curr->weight : 0);
}

/* It is rounded down, so that a task placed at the average is eligible. */
static VirtualTime avg_vruntime(const FairQueue *queue) {
  int64_t weight = total_weight(queue);
  if (weight == 0) return 0;
  WeightedSum sum = queue->weighted_vruntime_sum;
  if (queue->curr) sum += (WeightedSum)queue->curr->weight * queue->curr->vruntime;
  if (sum < 0) sum -= weight - 1;
  return (VirtualTime)(sum / weight);
}

static bool entity_eligible(const FairQueue *queue, const Entity *entity) {
  return entity->vruntime <= avg_vruntime(queue);
}

/* Running */

static void start_slice(const RunQueue *rq, Entity *entity) {
  entity->deadline = entity->vruntime + calc_delta_fair(rq->config->slice, entity);
}

/* Charges the running task for its time. Nothing watches a slice as it runs out: its end is
 * noticed only when a tick, a wake-up or a switch next brings the kernel here. */
static void update_curr(RunQueue *rq) {
  FairQueue *queue = fair_queue(rq);
  Entity *curr = queue->curr;
  if (!curr || rq->clock <= queue->exec_start) return;
  curr->vruntime += calc_delta_fair(rq->clock - queue->exec_start, curr);
  queue->exec_start = rq->clock;

  bool slice_is_over = curr->vruntime >= curr->deadline;
  if (slice_is_over) {
    start_slice(rq, curr);
    queue->slice_is_safe = false;
  }
  if (curr_is_alone(queue)) return;
  if (slice_is_over || (!queue->slice_is_safe && !entity_eligible(queue, curr)))
    resched_curr(rq, REASON_SLICE);
}

/* With exact slices, the timer is set for the deadline, as under Linux's HRTICK option. */
static Time next_tick(const RunQueue *rq) {
  const FairQueue *queue = fair_queue(rq);
  const Entity *curr = queue->curr;
  int64_t weighted_left = (curr->deadline - curr->vruntime) * curr->weight;
  Time left = (weighted_left + NICE_0_WEIGHT - 1) / NICE_0_WEIGHT * NS;
  return MAX(queue->exec_start, rq->charged_until) + left;
}

/* A task that yields gives up the rest of its slice, and is charged as if it had used it. */
static void yield_task(RunQueue *rq) {
  FairQueue *queue = fair_queue(rq);
  update_curr(rq);
  if (curr_is_alone(queue) || !entity_eligible(queue, queue->curr)) return;
  queue->curr->vruntime = queue->curr->deadline;
  start_slice(rq, queue->curr);
  queue->slice_is_safe = false;
}

/* Leaving and joining
 *
 * A task takes its lag with it, and gets it back when it returns. So a short sleep wipes out no
 * debt, and a task that was owed time when it slept is still owed it, and runs soon after waking.
 */

static void update_entity_lag(const RunQueue *rq, Entity *entity) {
  VirtualTime lag = avg_vruntime(fair_queue(rq)) - entity->vruntime;
  VirtualTime limit = calc_delta_fair(MAX(2 * rq->config->slice, rq->config->tick), entity);
  entity->lag = MAX(-limit, MIN(lag, limit));
}

/* A newcomer pulls the average towards itself, which would shrink its lag. So it is placed further
 * out, by just enough to make up for that. */
static void place_entity(const RunQueue *rq, Entity *entity) {
  const FairQueue *queue = fair_queue(rq);
  int64_t weight = total_weight(queue);
  VirtualTime offset = weight > 0 ? entity->lag + entity->lag * entity->weight / weight : 0;
  VirtualTime slice_left = entity->deadline - entity->vruntime;
  entity->vruntime = avg_vruntime(queue) - offset;
  if (entity->keeps_deadline)
    entity->deadline = entity->vruntime + slice_left;
  else
    start_slice(rq, entity);
}

/* A task that falls asleep while it is ahead stays in the tree, though it cannot run, while the
 * others catch up. That works off its debt, which it would otherwise carry through a sleep of any
 * length. Linux calls this a delayed dequeue. */
static void dequeue_task(RunQueue *rq, Task *task) {
  FairQueue *queue = fair_queue(rq);
  Entity *entity = task->sched_entity;
  bool sleeps = task->state == TASK_BLOCKED;
  update_curr(rq);
  update_entity_lag(rq, entity);
  entity->keeps_deadline = !sleeps;
  if (entity == queue->curr)
    queue->curr = NULL;
  else
    remove_from_tree(rq, entity);

  if (sleeps && entity->lag < 0) {
    entity->delayed_on = rq;
    add_to_tree(rq, entity);
  }
}

/* It leaves with what remains of its debt. Sleeping earns it no credit. */
static void finish_delayed_dequeue(Entity *entity) {
  RunQueue *rq = entity->delayed_on;
  update_entity_lag(rq, entity);
  entity->lag = MIN(entity->lag, 0);
  entity->delayed_on = NULL;
  remove_from_tree(rq, entity);
}

static void enqueue_task(RunQueue *rq, Task *task) {
  FairQueue *queue = fair_queue(rq);
  Entity *entity = task->sched_entity;
  entity->task = task;
  entity->weight = weight_by_nice[task->spec->nice - MIN_NICE];
  update_curr(rq);
  if (entity->delayed_on == rq && !entity_eligible(queue, entity)) {
    entity->delayed_on = NULL; /* It is still in the tree, and still in debt, so it stays put. */
    return;
  }
  if (entity->delayed_on) finish_delayed_dequeue(entity);
  place_entity(rq, entity);
  add_to_tree(rq, entity);
}

/* Choosing */

/* An eligible task is left to finish the slice that it was picked with, which saves switches. */
static Entity *pick_eevdf(const RunQueue *rq) {
  const FairQueue *queue = fair_queue(rq);
  VirtualTime average = avg_vruntime(queue);
  const SortedNode *first = sorted_first_eligible(&rq->queue->sorted, average);
  Entity *best = first ? first->task->sched_entity : NULL;
  Entity *curr = queue->curr;
  if (!curr || curr->vruntime > average) return best;
  if (queue->slice_is_safe || !best || curr->deadline < best->deadline) return curr;
  return best;
}

/* A sleeper that would be picked has worked off its debt, and can leave at last. */
static Task *pick_next_task(RunQueue *rq) {
  Entity *entity = pick_eevdf(rq);
  while (entity && entity->delayed_on) {
    finish_delayed_dequeue(entity);
    entity = pick_eevdf(rq);
  }
  return entity ? entity->task : NULL;
}

static bool wakeup_preempt(RunQueue *rq, Task *woken) {
  return pick_eevdf(rq) == woken->sched_entity;
}

static void set_next_task(RunQueue *rq, Task *task) {
  FairQueue *queue = fair_queue(rq);
  remove_from_tree(rq, task->sched_entity);
  queue->curr = task->sched_entity;
  queue->exec_start = rq->clock;
  if (task != rq->curr) queue->slice_is_safe = true;
}

static void put_prev_task(RunQueue *rq, Task *task) {
  FairQueue *queue = fair_queue(rq);
  update_curr(rq);
  queue->curr = NULL;
  add_to_tree(rq, task->sched_entity);
}

static void get_standing(const RunQueue *rq, const Task *task, Standing *standing) {
  (void)rq;
  const Entity *entity = task->sched_entity;
  standing->deadline_ns = (double)entity->deadline;
}

/* The base slice is 0.7 ms, and as much again for each doubling of the cores, up to eight. The
 * usual tick is 250 Hz. */
static void set_defaults(KernelConfig *config, int cores) {
  config->slice = 0;
  for (int count = 1; count <= MIN(cores, 8); count *= 2) config->slice += 700 * US;
  config->tick = 4 * MS;
  config->exact_slices = false;
}

const SchedClass eevdf_class = {
    .name = "eevdf",
    .settings = (const char *const[]){"nice", "slice", "instructions", NULL},
    .set_defaults = set_defaults,
    .needs_queue_per_core = true,
    .starts_first_task = true,
    .state_bytes = sizeof(FairQueue),
    .entity_bytes = sizeof(Entity),
    .enqueue_task = enqueue_task,
    .dequeue_task = dequeue_task,
    .put_prev_task = put_prev_task,
    .pick_next_task = pick_next_task,
    .set_next_task = set_next_task,
    .next_tick = next_tick,
    .task_tick = update_curr,
    .yield_task = yield_task,
    .wakeup_preempt = wakeup_preempt,
    .next_waiting = next_waiting_sorted,
    .get_standing = get_standing,
};
