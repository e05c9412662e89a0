/* The textbook's measures of a schedule, and what the policy knows of each task. */
#include "core/describe/parts.h"

#include "core/kernel/sched/standing.h"
#include <math.h>

/* Each of these is NAN until it is known. */

static double since_arrival_ns(const Task *task, Time time) {
  return time == NEVER ? NAN : in_ns(time - task->spec->arrival);
}

static double response_ns(const Task *task) {
  return since_arrival_ns(task, task->stats.first_run_at);
}

static double turnaround_ns(const Task *task) {
  return since_arrival_ns(task, task->stats.exited_at);
}

/* A starved task's longest wait is the one that has yet to end, so that counts too. */
static double waiting_ns(const Sim *sim, const Task *task) {
  if (task->state == TASK_NEW) return NAN;
  Time so_far = task->state == TASK_READY ? sim->engine.now - task->stats.ready_since : 0;
  return in_ns(task->stats.waited + MAX(so_far, 0));
}

void add_task_times(cJSON *object, const Sim *sim, const Task *task) {
  PUT(object, {"arrival_ns", in_ns(task->spec->arrival)});
  json_add_finite(object, "response_ns", response_ns(task));
  json_add_finite(object, "turnaround_ns", turnaround_ns(task));
  json_add_finite(object, "waiting_ns", waiting_ns(sim, task));
}

typedef struct {
  double sum;
  int count;
} Mean;

static void add_if_known(Mean *mean, double value) {
  if (isnan(value)) return;
  mean->sum += value;
  mean->count++;
}

static double value_of(Mean mean) { return mean.count > 0 ? mean.sum / mean.count : NAN; }

void add_mean_times(cJSON *object, const Sim *sim, int first, int count, bool with_background) {
  Mean response = {0};
  Mean turnaround = {0};
  Mean waiting = {0};
  for (int id = first; id < first + count; id++) {
    const Task *task = &sim->kernel.tasks[id];
    if (task->spec->background && !with_background) continue;
    add_if_known(&response, response_ns(task));
    add_if_known(&turnaround, turnaround_ns(task));
    add_if_known(&waiting, waiting_ns(sim, task));
  }
  json_add_finite(object, "mean_response_ns", value_of(response));
  json_add_finite(object, "mean_turnaround_ns", value_of(turnaround));
  json_add_finite(object, "mean_waiting_ns", value_of(waiting));
}

/* The policy's view */

void add_standing(cJSON *object, const Sim *sim, const Task *task) {
  Standing standing = standing_of(&sim->kernel, task, sim->engine.now);
  const TaskSpec *spec = task_is_idle(task) ? &(TaskSpec){0} : task->spec;
  PUT(object, {"priority", standing.priority}, {"base_priority", spec->priority},
      {"level", standing.level}, {"allotment_left", standing.allotment_left},
      {"slice_left_ns", in_ns(standing.slice_left)}, {"tickets", spec->tickets},
      {"pass", standing.pass});
  double burst_left_ns = standing.burst_left == NEVER ? NAN : in_ns(standing.burst_left);
  json_add_finite(object, "burst_left_ns", burst_left_ns);
}

void add_event_standings(cJSON *event, const Sim *sim) {
  const Core *core = event_core(sim);
  int id = sim->engine.event.task;
  add_standing(cJSON_AddObjectToObject(event, "subject"), sim,
               id == NO_TASK ? core->idle : &sim->kernel.tasks[id]);
  add_standing(cJSON_AddObjectToObject(event, "picked"), sim, core->trip.next);
  Standing picked = standing_of(&sim->kernel, core->trip.next, sim->engine.now);
  PUT(event, {"ticket", picked.winning_ticket}, {"tickets", picked.tickets_in_draw},
      {"others_ready", core->rq.queue->waiting.count});
}
