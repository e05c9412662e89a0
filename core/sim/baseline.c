#include "core/sim/baseline.h"

#include "core/util/text.h"

enum { MARKS_PER_PASS = 512, MAX_SOLO_SWEEPS = 1024 };

typedef struct Solo {
  int task;            /* The first that has this program. */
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

static Baseline new_baseline(const Op *op, Arena *arena) {
  Baseline baseline = {.stride = 1};
  while (baseline.stride * MARKS_PER_PASS < op->amount) baseline.stride *= 2;
  size_t marks = (size_t)(op->amount / baseline.stride) + 2; /* With one at each end. */
  baseline.marks = arena_allocate(arena, marks, sizeof *baseline.marks);
  return baseline;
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

static void add_solo(Baselines *baselines, const Program *program, int task) {
  Solo solo = {task, arena_allocate(&baselines->arena, program->count, sizeof(Baseline))};
  for (size_t pc = 0; pc < program->count; pc++) {
    if (!op_uses_memory(&program->ops[pc])) continue;
    solo.baselines[pc] = new_baseline(&program->ops[pc], &baselines->arena);
    baselines->sweeps++;
  }
  APPEND(baselines->solos, baselines->count, solo);
}

bool baselines_plan(Baselines *baselines, const Scenario *scenario, int task, uint64_t setup_work,
                    const Baseline **planned, Error *error) {
  const TaskSpec *tasks = scenario->workload.tasks;
  const Program *program = &tasks[task].program;
  *planned = NULL;
  if (!program_uses_memory(program)) return true;
  for (size_t i = 0; i < baselines->count; i++) {
    *planned = baselines->solos[i].baselines;
    if (same_accesses(&tasks[baselines->solos[i].task].program, program)) return true;
  }

  add_solo(baselines, program, task);
  *planned = baselines->solos[baselines->count - 1].baselines;
  baselines->work += (double)setup_work;
  baselines->work += solo_accesses(program) * (double)meter_new(scenario).access_work;
  if (baselines->sweeps > MAX_SOLO_SWEEPS)
    return fail(error, "the programs have more than %d different sweeps", MAX_SOLO_SWEEPS);
  if (baselines->work > MAX_ACCESSES)
    return fail(error, "too much work: running each program alone would take more than %s accesses",
                format_number(MAX_ACCESSES).text);
  return true;
}

/* Running solo */

static SoloRun *start_solo(const Scenario *scenario, const Program *program) {
  SoloRun *run = allocate(1, sizeof *run);
  memory_init(&run->memory, &scenario->machine, 1, scenario->workload.spaces, scenario->seed,
              &run->arena);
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

uint64_t baselines_advance(Baselines *baselines, const Scenario *scenario) {
  Solo solo = baselines->solos[baselines->finished];
  const Program *program = &scenario->workload.tasks[solo.task].program;
  if (!baselines->running) {
    baselines->running = start_solo(scenario, program);
    return meter_setup_work(&baselines->running->arena);
  }

  SoloRun *run = baselines->running;
  Meter meter = meter_new(scenario);
  const Op *op = program_next_op(program, &run->pc, &run->loops, SOLO_PASSES);
  if (op_uses_memory(op)) {
    meter_accesses(&meter, run_to_mark(run, scenario, solo, op));
    if (run->position == op->amount) end_solo_pass(run, op);
  } else if (op->kind == OP_EXIT) {
    stop_solo(baselines);
    baselines->finished++;
  } else {
    run->pc++;
  }
  return meter_work(&meter) + EVENT_WORK;
}

void baselines_free(Baselines *baselines) {
  stop_solo(baselines);
  arena_free(&baselines->arena);
  free(baselines->solos);
}
