#include "core/describe/describe.h"

#include "core/kernel/kernel.h"
#include "core/util/stats.h"
#include <inttypes.h>
#include <stdio.h>

static const char *const state_names[] = {"ready",     "running", "blocked",
                                          "throttled", "moving",  "exited"};

const char *task_name(const Task *task) {
  return !task ? "" : task->spec ? task->spec->name : "idle";
}

int task_colour(const Scenario *scenario, int task) { return scenario->tasks[task].colour; }

int page_owner(const Scenario *scenario, SpaceId space, uint64_t page) {
  int owner = -1;
  for (int id = 0; id < (int)MIN(scenario->task_count, SHOWN_TASKS); id++)
    if (scenario->tasks[id].space == space && (owner < 0 || scenario->tasks[id].first_page <= page))
      owner = id;
  return owner;
}

static void add_ledger(cJSON *object, const Time *times) {
  cJSON *ledger = cJSON_AddObjectToObject(object, "ledger_ns");
  for (int cause = 0; cause < CAUSES; cause++)
    PUT(ledger, {cause_names[cause], in_ns(times[cause])});
  Time refill = times[TLB_REFILL] + times[CACHE_REFILL], system = 0;
  for (int cause = MODE_SWITCH; cause <= ADDRESS_SPACE; cause++) system += times[cause];
  PUT(object, {"user_ns", in_ns(times[USEFUL] + refill + times[PREDICTOR])},
      {"refill_ns", in_ns(refill)},
      {"system_ns", in_ns(system + times[WAKEUP] + times[MIGRATION])});
}

/* The counts of a run of consecutive tasks, added up. */
static Task sum_tasks(const Task *first, int count) {
  Task sum = {0};
  for (const Task *task = first; task < first + count; task++) {
    for (int cause = 0; cause < CAUSES; cause++) sum.times[cause] += task->times[cause];
    sum.voluntary += task->voluntary;
    sum.involuntary += task->involuntary;
    sum.migrations += task->migrations;
    sum.laps += task->laps;
    sum.mispredictions += task->mispredictions;
    sum.waits += task->waits;
    sum.waited +=
        task->waited / NS; /* In nanoseconds, since thousands of tasks may wait an hour. */
    sum.longest_wait = MAX(sum.longest_wait, task->longest_wait);
  }
  return sum;
}

static void add_counts(cJSON *object, const Task *sum) {
  PUT(object, {"voluntary", sum->voluntary}, {"involuntary", sum->involuntary},
      {"migrations", sum->migrations}, {"laps", sum->laps}, {"mispredictions", sum->mispredictions},
      {"waited_ns", sum->waited},
      {"mean_wait_ns", (double)sum->waited / (double)MAX(sum->waits, 1)},
      {"longest_wait_ns", in_ns(sum->longest_wait)});
}

static void add_integer(cJSON *object, const char *key, int64_t value) {
  char digits[24];
  snprintf(digits, sizeof digits, "%" PRId64, value); /* A double would lose the low digits. */
  cJSON_AddRawToObject(object, key, digits);
}

static void add_registers(cJSON *task, const char *key, const Registers *registers) {
  cJSON *object = cJSON_AddObjectToObject(task, key);
  add_integer(object, "pc", registers->pc);
  add_integer(object, "acc", registers->acc);
  add_integer(object, "tmp", registers->tmp);
}

cJSON *describe_tasks(const Run *run, size_t max_tasks) {
  const Sim *sim = run->sim;
  cJSON *tasks = cJSON_CreateArray();
  for (const Task *task = sim->tasks; task < sim->tasks + MIN(sim->scenario->task_count, max_tasks);
       task++) {
    const Core *core = &sim->cores[task->core];
    const Registers *live =
        core->current == task && core->stage == USER_MODE ? &core->registers : &task->saved;
    cJSON *object = json_append_object(tasks);
    Registers correct = {task->correct.acc, task->correct.tmp, .pc = live->pc};
    Task sum = sum_tasks(task, 1);
    PUT(object, {"name", .text = task->spec->name},
        {"colour", task_colour(sim->scenario, task->id)},
        {"state", .text = state_names[task->state]}, {"core", task->core},
        {"background", task->spec->background});
    add_counts(object, &sum);
    add_ledger(object, sum.times);
    add_registers(object, "registers", live);
    add_registers(object, "correct_registers", &correct);
  }
  return tasks;
}

static void add_groups(cJSON *state, const Sim *sim) {
  cJSON *groups = cJSON_AddArrayToObject(state, "groups");
  for (size_t i = 0; i < MIN(sim->scenario->group_count, SHOWN_TASKS); i++) {
    const Group *group = &sim->scenario->groups[i];
    cJSON *object = json_append_object(groups);
    Task sum = sum_tasks(&sim->tasks[group->first], group->count);
    PUT(object, {"name", .text = group->name}, {"count", group->count},
        {"background", group->count && sim->tasks[group->first].spec->background},
        {"colour", group->count ? task_colour(sim->scenario, group->first) : 0});
    add_counts(object, &sum);
    add_ledger(object, sum.times);
  }
}

static void add_totals(cJSON *state, const Sim *sim) {
  uint64_t accesses = 0, walks = 0, wrong = 0, transfers = 0, misses[MAX_LEVELS] = {0};
  for (int id = 0; sim->scenario->uses_memory && id < sim->scenario->cores; id++) {
    const CoreMemory *core = &sim->memory.cores[id];
    accesses += core->accesses;
    walks += core->walks;
    wrong += core->wrong_translations;
    transfers += core->transfers;
    for (int level = 0;
         level < (id ? sim->scenario->machine.private_levels : core->hierarchy.levels); level++)
      misses[level] += core->hierarchy.caches[level]->misses;
  }
  cJSON *totals = cJSON_AddObjectToObject(state, "totals");
  Task sum = sum_tasks(sim->tasks, (int)sim->scenario->task_count);
  PUT(totals, {"switches", sim->switches}, {"tlb_misses", walks}, {"tlb_flushes", sim->tlb_flushes},
      {"wrong_translations", wrong}, {"accesses", accesses}, {"l1_misses", misses[0]},
      {"l2_misses", misses[1]}, {"l3_misses", misses[2]}, {"transfers", transfers},
      {"calls", sim->calls}, {"barriers", sim->barriers}, {"requests", sim->requests},
      {"replies", sim->replies}, {"instructions", sim->instructions},
      {"first_wrong", sim->first_wrong}, {"batches", sim->points},
      {"tlb_dropped", sim->tlb_dropped}, {"longest_hold_ns", in_ns(sim->longest_hold)},
      {"most_lock_waiters", sim->most_lock_waiters});
  int in_state[COUNT(state_names)] = {0};
  for (const Task *task = sim->tasks; task->spec; task++) in_state[task->state]++;
  for (size_t i = 0; i < COUNT(state_names); i++) PUT(totals, {state_names[i], in_state[i]});
  add_counts(totals, &sum);
}

/* Before the end, an even spread of the samples so far stands for them, to keep a step quick. */
static void add_samples(cJSON *state, const Run *run) {
  size_t count = (size_t)run->sim->samples, stride = run->sim->finished ? 1 : count / 4096 + 1,
         kept = 0;
  double *spread = allocate(count / stride + 1, sizeof *spread);
  for (size_t i = 0; i < count; i += stride) spread[kept++] = run->history.samples_ns[i];
  Summary summary = summarize(spread, kept);
  free(spread);
  PUT(cJSON_AddObjectToObject(state, "samples"), {"count", count}, {"min_ns", summary.min},
      {"q1_ns", summary.q1}, {"median_ns", summary.median}, {"q3_ns", summary.q3},
      {"p99_ns", summary.p99}, {"max_ns", summary.max}, {"mean_ns", summary.mean},
      {"last_ns", count ? run->history.samples_ns[count - 1] : 0});
}

static const char *owner_name(const Sim *sim, int space, uint64_t page) {
  int owner = space > KERNEL_SPACE ? page_owner(sim->scenario, (SpaceId)space, page) : -1;
  return space < 0               ? ""
         : space == KERNEL_SPACE ? "the kernel"
         : owner < 0             ? "another task"
                                 : sim->scenario->tasks[owner].name;
}

static void add_access(cJSON *object, const Sim *sim) {
  static const char *const levels[] = {"L1", "L2", "L3"};
  const Machine *machine = &sim->scenario->machine;
  const Event *event = &sim->event;
  Translation translation = event->access.translation;
  bool accessed = event->happenings & ON_ACCESS;
  uint64_t page = event->line >> (machine->page_shift - machine->line_shift);
  int level = event->access.level;
  double accesses = (double)MAX(event->spent.accesses, 1);
  PUT(object, {"page", page}, {"walked", translation.level == machine->tlb_levels},
      {"slot", translation.slot},
      {"wrong", accessed && translation.owner != event->task->spec->space},
      {"owner", .text = owner_name(sim, translation.owner, page)},
      {"evicted", .text = owner_name(sim, accessed ? translation.evicted : -1, 0)},
      {"level", .text = event->access.transferred  ? "another core"
                        : level == machine->levels ? "memory"
                                                   : levels[level]},
      {"tlb_ns", in_ns(event->access.tlb_time)}, {"accesses", event->spent.accesses},
      {"walks", event->spent.walks},
      {"access_ns", in_ns(event->spent.tlb_time + event->spent.cache_time) / accesses},
      {"refill_ns", in_ns(event->refill.tlb_time + event->refill.cache_time)});
}

static void add_event(cJSON *state, const Sim *sim) {
  static const char *const entries[] = {"tick", "device", "wakeup", "call"};
  const Event *event = &sim->event;
  const Core *core = &sim->cores[event->core];
  const Op *op = event->op ? event->op : core->entry == BY_CALL ? core->outgoing->call : NULL;
  bool named = op && op->kind >= OP_LOCK && op->kind <= OP_SIGNAL && op->kind != OP_SYSCALL;
  const char *function = event->step ? event->step->function[event->task->entry == BY_CALL] : NULL;
  /* How many accesses the last burst made depends on where the run was resumed. */
  int64_t count = event->happenings & ON_ACCESS ? 1 : event->count;
  Time trip = 0;
  for (int action = 0; action < ACTIONS; action++) trip += MAX(core->path[action], 0);
  cJSON *object = cJSON_AddObjectToObject(state, "event");
  PUT(object, {"name", .text = event->name ? event->name : ""}, {"core", event->core},
      {"task", .text = task_name(event->task)}, {"other", .text = task_name(event->other)},
      {"prev", .text = task_name(core->outgoing)}, {"next", .text = task_name(core->incoming)},
      {"prev_state", .text = state_names[core->outgoing->state]},
      {"entry", .text = entries[core->entry]}, {"function", .text = function ? function : ""},
      {"preempts", core->need_resched}, {"cost_ns", in_ns(event->cost)}, {"trip_ns", in_ns(trip)},
      {"op", .text = op ? op_names[op->kind] : ""}, {"amount", op ? op->amount : 0},
      {"write", op && op->write},
      {"channel", .text = named ? sim->scenario->symbols.channels[op->target].name : ""},
      {"count", count}, {"flushed", event->flushed}, {"voluntary", event->voluntary},
      {"skipped", event->step && event->step->action != RESUME &&
                      core->path[event->step->action] == NOT_TAKEN},
      {"reason", .text = tag_reason_names[event->tag.reason]},
      {"tag", sim->tags.cores[event->core].tag},
      {"displaced",
       .text = owner_name(sim, event->tag.reason == TAG_STOLEN ? event->tag.displaced : -1, 0)},
      {"wrong_result",
       event->happenings & ON_INSTRUCTION && sim->first_wrong == sim->instructions});
  const Task *task = event->task && event->task->spec ? event->task : NULL;
  PUT(object, {"group", .text = task ? sim->scenario->groups[task->spec->group].name : ""},
      {"vector_bytes", path_vector_bytes(&sim->scenario->kernel, core->outgoing)});
  cJSON *path = cJSON_AddObjectToObject(object, "took");
  for (int action = 0; action < ACTIONS; action++)
    PUT(path, {action_names[action], core->path[action] != NOT_TAKEN});
  add_integer(object, "correct_acc", core->current->correct.acc);
  add_integer(object, "correct_tmp", core->current->correct.tmp);
  add_integer(object, "acc", core->registers.acc);
  add_integer(object, "tmp", core->registers.tmp);
  add_access(object, sim);
}

cJSON *describe_state(const Run *run, size_t max_tasks) {
  const Sim *sim = run->sim;
  const Scenario *scenario = sim->scenario;
  const Kernel *kernel = &scenario->kernel;
  Time elapsed = sim_elapsed(sim), ledger[CAUSES];
  for (int cause = 0; cause < CAUSES; cause++) ledger[cause] = sim->ledger[cause];
  for (const Core *core = sim->cores; core < sim->cores + scenario->cores;
       core++) { /* What is not booked yet. */
    ledger[core->current == core->idle ? IDLE : USEFUL] += elapsed - core->time;
    ledger[USEFUL] += core->current->unsettled.tlb_time + core->current->unsettled.cache_time;
  }
  cJSON *state = cJSON_CreateObject();
  PUT(state, {"elapsed_ns", in_ns(elapsed)}, {"cores", scenario->cores},
      {"finished", sim->finished},
      {"cursor_ns",
       in_ns(sim->finished ? elapsed : MAX(sim->now, sim->cores[sim->event.core].time))});
  add_ledger(state, ledger);
  add_totals(state, sim);
  cJSON_AddItemToObject(state, "tasks", describe_tasks(run, max_tasks));
  add_groups(state, sim);
  add_samples(state, run);
  PUT(cJSON_AddObjectToObject(state, "kernel"), {"arch", .text = arch_names[kernel->arch - archs]},
      {"tagging", .text = tagging_names[kernel->tagging]}, {"slice_ns", in_ns(kernel->slice)},
      {"vector_bytes", kernel->vector_bytes});
  cJSON *costs = cJSON_AddObjectToObject(state, "costs_ns");
  for (int cost = 0; cost < COSTS; cost++)
    PUT(costs, {cost_names[cost], in_ns(scenario->machine.costs[cost])});
  add_event(state, sim);
  return state;
}
