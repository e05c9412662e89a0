#include "core/sim/baseline.h"

#include "core/sim/placement.h"
#include "core/util/text.h"

/* Many tasks can each need a solo run of one program. Past this many sweeps, they get fewer marks.
 */
enum { MAX_SOLO_SWEEPS = 1024, MARKS_PER_PASS = 512, FEWER_MARKS_PER_PASS = 16 };

typedef struct Solo {
  int task;            /* On whose pages it runs. */
  bool harmless;       /* Where they lie makes no difference. */
  Baseline *baselines; /* By operation. */
} Solo;

typedef struct SoloRun {
  Arena arena;
  Memory memory;
  int pc;
  Loops loops;
  int64_t position, passes_done; /* In the present operation. */
  int *passes_seen;              /* By operation. */
} SoloRun;

/* Using a baseline */

/* What a pass had cost by this position. Between two marks, its accesses are taken to be alike. */
static Spent solo_spent(const Baseline *baseline, int pass, int64_t position) {
  int64_t mark = position / baseline->stride;
  int64_t beyond = position % baseline->stride;
  Spent spent = baseline->marks[mark][pass];
  if (beyond == 0) return spent;

  Spent next = baseline->marks[mark + 1][pass];
  double share = (double)beyond / (double)(next.accesses - spent.accesses);
  spent.tlb_time += (Time)(share * (double)(next.tlb_time - spent.tlb_time));
  spent.cache_time += (Time)(share * (double)(next.cache_time - spent.cache_time));
  return spent;
}

Refill baseline_refill(const Baseline *baseline, int pass, int64_t position, Spent spent) {
  Spent from = solo_spent(baseline, pass, position - spent.accesses);
  Spent to = solo_spent(baseline, pass, position);
  return (Refill){
      .tlb_time = MAX(spent.tlb_time - (to.tlb_time - from.tlb_time), 0),
      .cache_time = MAX(spent.cache_time - (to.cache_time - from.cache_time), 0),
  };
}

Pass pass_for(const Scenario *scenario, const TaskSpec *task, const Op *op) {
  return (Pass){
      .op = op,
      .trace = op->kind == OP_TRACE ? &scenario->workload.symbols.traces[op->target] : NULL,
      .list = op->kind == OP_ACCESS ? &scenario->workload.symbols.lists[op->target] : NULL,
      .first_page = op->shared ? 0 : task->first_page,
      .seed = scenario->seed,
      .stale_translations = !scenario->kernel.flush,
  };
}

/* Planning */

static bool same_accesses(const Program *a, const Program *b) {
  if (a->count != b->count) return false;
  for (size_t pc = 0; pc < a->count; pc++) {
    const Op *x = &a->ops[pc];
    const Op *y = &b->ops[pc];
    if (x->kind != y->kind) return false;
    bool matters = op_uses_memory(x) || x->kind == OP_REPEAT || x->kind == OP_AGAIN;
    if (matters && !op_equal(x, y)) return false;
  }
  return true;
}

/* A solo run goes round each loop only as often as it takes to see SOLO_PASSES passes. */
static double solo_accesses(const Program *program) {
  double laps[MAX_LOOP_DEPTH + 2] = {1}; /* By depth. */
  double accesses = 0;
  for (const Op *op = program->ops; op->kind != OP_EXIT; op++) {
    if (op->kind == OP_REPEAT)
      laps[op->depth + 1] = laps[op->depth] * (double)MIN(op->amount, SOLO_PASSES);
    int64_t each_lap = op_uses_memory(op) ? op->amount * MIN(op->passes, SOLO_PASSES) : 1;
    accesses += laps[op->depth] * (double)each_lap;
  }
  return accesses;
}

static size_t count_sweeps(const Program *program) {
  size_t sweeps = 0;
  for (size_t pc = 0; pc < program->count; pc++)
    if (op_uses_memory(&program->ops[pc])) sweeps++;
  return sweeps;
}

static double solo_work(const Scenario *scenario, const Program *program, uint64_t setup_work) {
  return (double)setup_work + solo_accesses(program) * (double)meter_new(scenario).access_work;
}

static bool check_work(double work, Error *error) {
  if (work <= MAX_ACCESSES) return true;
  return fail(error, "too much work: running each task alone would take more than %s accesses",
              format_number(MAX_ACCESSES).text);
}

/* The distinct programs that have been met so far. */
typedef struct {
  int first_tasks[MAX_SOLO_SWEEPS + 1];
  size_t count, sweeps;
  double work;
} Programs;

static int first_task_like(const Programs *programs, const TaskSpec *tasks, int task) {
  for (size_t i = 0; i < programs->count; i++) {
    int first = programs->first_tasks[i];
    if (same_accesses(&tasks[first].program, &tasks[task].program)) return first;
  }
  return task;
}

bool baselines_plan(Baselines *baselines, const Scenario *scenario, uint64_t setup_work,
                    Error *error) {
  const Workload *workload = &scenario->workload;
  size_t tasks_and_idle_tasks = workload->task_count + (size_t)scenario->cores;
  Arena *arena = &baselines->arena;
  baselines->by_task = arena_allocate(arena, tasks_and_idle_tasks, sizeof(TaskBaselines));
  baselines->program_of = arena_allocate(arena, workload->task_count, sizeof(int));

  Programs programs = {0};
  for (int task = 0; task < (int)workload->task_count; task++) {
    const Program *program = &workload->tasks[task].program;
    if (!program_uses_memory(program)) continue;
    baselines->by_task[task].pending = true;
    baselines->program_of[task] = first_task_like(&programs, workload->tasks, task);
    if (baselines->program_of[task] != task) continue;

    programs.first_tasks[programs.count] = task;
    programs.count++;
    programs.sweeps += count_sweeps(program);
    programs.work += solo_work(scenario, program, setup_work);
    if (programs.sweeps > MAX_SOLO_SWEEPS)
      return fail(error, "the programs have more than %d different sweeps", MAX_SOLO_SWEEPS);
    if (!check_work(programs.work, error)) return false;
  }
  return true;
}

/* Choosing a solo run */

/* One that has been made and would come out the same for this one's task, or NULL. */
static const Solo *find_equal_solo(const Baselines *baselines, const TaskSpec *tasks, Solo wanted) {
  for (size_t i = 0; i < baselines->count; i++) {
    const Solo *solo = &baselines->solos[i];
    if (baselines->program_of[solo->task] != baselines->program_of[wanted.task]) continue;
    if (solo->harmless && wanted.harmless) return solo;
    if (placement_is_same(&tasks[solo->task], &tasks[wanted.task])) return solo;
  }
  return NULL;
}

static Baseline new_baseline(const Op *op, int64_t most_marks, Arena *arena) {
  Baseline baseline = {.stride = 1};
  while (baseline.stride * most_marks < op->amount) baseline.stride *= 2;
  size_t marks = (size_t)(op->amount / baseline.stride) + 2; /* With one at each end. */
  baseline.marks = arena_allocate(arena, marks, sizeof *baseline.marks);
  return baseline;
}

static void add_solo(Baselines *baselines, const Program *program, Solo solo) {
  baselines->sweeps += count_sweeps(program);
  int marks = baselines->sweeps <= MAX_SOLO_SWEEPS ? MARKS_PER_PASS : FEWER_MARKS_PER_PASS;
  solo.baselines = arena_allocate(&baselines->arena, program->count, sizeof(Baseline));
  for (size_t pc = 0; pc < program->count; pc++)
    if (op_uses_memory(&program->ops[pc]))
      solo.baselines[pc] = new_baseline(&program->ops[pc], marks, &baselines->arena);
  APPEND(baselines->solos, baselines->count, solo);
}

/* Running solo */

static SoloRun *start_solo(const Scenario *scenario, const Program *program) {
  SoloRun *run = allocate(1, sizeof *run);
  memory_init(&run->memory, &scenario->machine, 1, scenario->workload.spaces, scenario->seed,
              &run->arena);
  run->memory.page_map.tables = page_tables_copy(&scenario->paging.tables, &run->arena);
  run->passes_seen = arena_allocate(&run->arena, program->count, sizeof(int));
  return run;
}

static void stop_solo(Baselines *baselines) {
  if (!baselines->running) return;
  arena_free(&baselines->running->arena);
  free(baselines->running);
  baselines->running = NULL;
}

/* The mark is also written for all later passes, in case the program makes no more. */
static void write_mark(Baseline *baseline, int pass, int64_t mark, Spent since_last_mark) {
  if (pass >= SOLO_PASSES) return;
  Spent total = spent_sum(baseline->marks[mark - 1][pass], since_last_mark);
  for (int later = pass; later < SOLO_PASSES; later++) baseline->marks[mark][later] = total;
}

/* Makes the accesses up to the next mark, and returns how many there were. */
static uint64_t run_to_mark(SoloRun *run, const Scenario *scenario, Solo solo, const Op *op) {
  const TaskSpec *task = &scenario->workload.tasks[solo.task];
  Baseline *baseline = &solo.baselines[run->pc];
  Context context = {.core = 0, .space = task->space};
  Pass pass = pass_for(scenario, task, op);
  int64_t mark = run->position / baseline->stride + 1;
  int64_t stop = MIN(mark * baseline->stride, op->amount);

  memory_catch_up(&run->memory, context.core, solo.task);
  Spent spent = pass_advance(&run->memory, context, &pass, run->position, stop, NEVER).spent;
  write_mark(baseline, run->passes_seen[run->pc], mark, spent);
  run->position = stop;
  return (uint64_t)spent.accesses;
}

static void end_solo_pass(SoloRun *run, const Op *op) {
  run->position = 0;
  run->passes_seen[run->pc]++;
  run->passes_done++;
  if (run->passes_done < MIN(op->passes, SOLO_PASSES)) return;
  run->passes_done = 0;
  run->pc++;
}

/* Does a little of the latest solo run, and returns the work that it took. */
static uint64_t continue_solo(Baselines *baselines, const Scenario *scenario) {
  Solo solo = baselines->solos[baselines->count - 1];
  const Program *program = &scenario->workload.tasks[solo.task].program;
  SoloRun *run = baselines->running;
  Meter meter = meter_new(scenario);
  const Op *op = program_next_op(program, &run->pc, &run->loops, SOLO_PASSES);
  if (op_uses_memory(op)) {
    meter_accesses(&meter, run_to_mark(run, scenario, solo, op));
    if (run->position == op->amount) end_solo_pass(run, op);
  } else if (op->kind == OP_EXIT) {
    stop_solo(baselines);
    baselines->by_task[solo.task] = (TaskBaselines){.by_op = solo.baselines};
  } else {
    run->pc++;
  }
  return meter_work(&meter) + EVENT_WORK;
}

bool baselines_advance(Baselines *baselines, const Scenario *scenario, const Memory *memory,
                       int task, uint64_t *work, Error *error) {
  if (baselines->running) {
    *work += continue_solo(baselines, scenario);
    return true;
  }

  const TaskSpec *tasks = scenario->workload.tasks;
  Placement placement = placement_of(memory, &scenario->workload, &tasks[task]);
  *work += placement.work + EVENT_WORK;
  Solo solo = {.task = task, .harmless = placement.harmless};
  const Solo *equal = find_equal_solo(baselines, tasks, solo);
  if (equal) {
    baselines->by_task[task] = (TaskBaselines){.by_op = equal->baselines};
    return true;
  }

  const Program *program = &tasks[task].program;
  add_solo(baselines, program, solo);
  baselines->running = start_solo(scenario, program);
  uint64_t setup_work = meter_setup_work(&baselines->running->arena);
  *work += setup_work;
  baselines->work += solo_work(scenario, program, setup_work);
  return check_work(baselines->work, error);
}

void baselines_free(Baselines *baselines) {
  stop_solo(baselines);
  arena_free(&baselines->arena);
  free(baselines->solos);
}
