/* The ready queues: who is running, who waits in what order, and what the policy goes by. */
#include "core/describe/parts.h"

#include "core/kernel/sched/standing.h"
#include <string.h>

enum { SHOWN_CORES = 8, SHOWN_WAITING = 64 };

/* What a policy goes by */

typedef enum {
  BY_ORDER,
  BY_BURST,
  BY_PRIORITY,
  BY_SLICE,
  BY_TICKETS,
  BY_PASS,
  BY_DEADLINE
} Measure;

static const char *const measure_names[] = {
    [BY_ORDER] = "",
    [BY_BURST] = "time left",
    [BY_PRIORITY] = "priority",
    [BY_SLICE] = "slice left",
    [BY_TICKETS] = "tickets",
    [BY_PASS] = "pass",
    [BY_DEADLINE] = "virtual deadline",
};

/* FIFO and round robin know nothing of a task but its place in the queue. */
static Measure measure_for(const SchedClass *policy) {
  static const struct {
    const char *policy;
    Measure measure;
  } measures[] = {
      {"sjf", BY_BURST},       {"stcf", BY_BURST},  {"priority", BY_PRIORITY}, {"mlfq", BY_SLICE},
      {"lottery", BY_TICKETS}, {"stride", BY_PASS}, {"eevdf", BY_DEADLINE},
  };
  for (size_t i = 0; i < COUNT(measures); i++)
    if (strcmp(measures[i].policy, policy->name) == 0) return measures[i].measure;
  return BY_ORDER;
}

static Label note_on(const Task *task, Standing standing, Measure measure) {
  switch (measure) {
  case BY_ORDER: return (Label){""};
  case BY_BURST:
    if (standing.burst_left == NEVER) return (Label){"no end"};
    return format_time(in_ns(standing.burst_left));
  case BY_PRIORITY: return format_number(standing.priority);
  case BY_SLICE: return format_time(in_ns(standing.slice_left));
  case BY_TICKETS: return format_number(task->spec->tickets);
  case BY_PASS: return format_number(standing.pass);
  case BY_DEADLINE: return format_time(standing.deadline_ns);
  }
  abort();
}

/* The queues */

typedef struct {
  const Kernel *kernel;
  Measure measure;
  Time now;
} Moment;

static void add_task(cJSON *list, Moment moment, const Task *task) {
  Standing standing = standing_of(moment.kernel, task, moment.now);
  Label note = note_on(task, standing, moment.measure);
  PUT(json_append_object(list), {"task", task->id}, {"name", .text = task->spec->name},
      {"colour", task->spec->colour}, {"core", task->core}, {"level", standing.level},
      {"note", .text = note.text});
}

static void add_queue(cJSON *queues, Moment moment, const Core *core) {
  const Task *tasks[SHOWN_WAITING];
  int count = waiting_in_order(moment.kernel, core, tasks, SHOWN_WAITING);
  cJSON *queue = json_append_object(queues);
  PUT(queue, {"length", core->rq.queue->waiting.count});
  cJSON *waiting = cJSON_AddArrayToObject(queue, "waiting");
  for (int i = 0; i < count; i++) add_task(waiting, moment, tasks[i]);
}

/* A run that keeps time with another may stand some way past its own last event. */
static Time present(const Run *run) {
  bool stands_at_a_time = run->has_position && run->position.time != NEVER;
  return stands_at_a_time ? MAX(run->position.time, run_now(run)) : run_now(run);
}

cJSON *describe_queues(const Run *run) {
  const Kernel *kernel = &run->sim->kernel;
  const KernelConfig *config = kernel->config;
  Moment moment = {
      .kernel = kernel, .measure = measure_for(config->sched_class), .now = present(run)};
  int cores = MIN(kernel->core_count, SHOWN_CORES);
  cJSON *object = cJSON_CreateObject();
  PUT(object, {"measure", .text = measure_names[moment.measure]}, {"cores", cores});

  cJSON *slices = cJSON_AddArrayToObject(object, "level_slices_ns");
  for (int level = 0; level < config->level_count; level++)
    cJSON_AddItemToArray(slices, cJSON_CreateNumber(in_ns(config->levels[level].slice)));

  cJSON *running = cJSON_AddArrayToObject(object, "running");
  for (int id = 0; id < cores; id++)
    if (core_is_busy(&kernel->cores[id])) add_task(running, moment, kernel->cores[id].rq.curr);

  cJSON *queues = cJSON_AddArrayToObject(object, "queues");
  int queue_count = config->shared_queue ? 1 : cores;
  for (int id = 0; id < queue_count; id++) add_queue(queues, moment, &kernel->cores[id]);
  return object;
}
