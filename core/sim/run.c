#include "core/sim/run.h"

#include <string.h>

enum { MAX_SOLO_SWEEPS = 1024 };

Run *run_new(const Scenario *scenario, RunOptions options) {
  Run *run = allocate(1, sizeof *run);
  bool watched = scenario->stops & (ON_ACCESS | ON_BATCH | ON_PASS | ON_WORK);
  run->scenario = scenario;
  run->options = options;
  run->history.keeps_lanes = options.seekable;
  run->sim = sim_new(scenario, !options.never_skip && !(watched && options.seekable), &run->arena);
  if (options.times_only || !scenario->uses_memory) run->tasks_prepared = scenario->task_count;
  return run;
}

void run_free(Run *run) {
  if (!run) return;
  arena_free(&run->baselines);
  snapshots_free(&run->snapshots);
  free(run->solos);
  warnings_free(&run->warnings);
  history_free(&run->history);
  arena_free(&run->arena);
  arena_free(&run->solo_arena);
  free(run);
}

static bool same_accesses(const Program *a, const Program *b) {
  if (a->count != b->count) return false;
  for (const Op *x = a->ops, *y = b->ops; x < a->ops + a->count; x++, y++) {
    if (x->kind != y->kind) return false;
    if (!op_uses_memory(x) && x->kind != OP_REPEAT && x->kind != OP_AGAIN) continue;
    if (x->amount != y->amount || x->target != y->target || x->passes != y->passes ||
        x->pattern != y->pattern || x->write != y->write || x->shared != y->shared)
      return false;
  }
  return true;
}

static bool sweeps(const Program *program) {
  for (size_t i = 0; i < program->count; i++)
    if (op_uses_memory(&program->ops[i])) return true;
  return false;
}

static SoloCost *new_baseline(const Program *program, Arena *arena) {
  SoloCost *costs = arena_allocate(arena, program->count, sizeof *costs);
  for (size_t pc = 0; pc < program->count; pc++) {
    if (!op_uses_memory(&program->ops[pc])) continue;
    int64_t accesses = program->ops[pc].amount, stride = 1;
    while (stride * SOLO_MARKS < accesses) stride *= 2;
    costs[pc] = (SoloCost){
        stride, arena_allocate(arena, (size_t)(accesses / stride + 2), sizeof *costs->marks)};
  }
  return costs;
}

/* A solo run sets up a machine, and goes round each loop at most SOLO_PASSES times. */
static double solo_work(const Run *run, const Program *program) {
  double times[MAX_LOOP_DEPTH + 2] = {1}, work = (double)run->arena.size_bytes / 64;
  for (const Op *op = program->ops; op->kind != OP_EXIT; op++) {
    if (op->kind == OP_REPEAT)
      times[op->depth + 1] = times[op->depth] * (double)MIN(op->amount, SOLO_PASSES);
    int64_t accesses = op_uses_memory(op) ? op->amount * MIN(op->passes, SOLO_PASSES) : 1;
    work += times[op->depth] * (double)accesses * (double)run->sim->access_work;
  }
  return work;
}

/* Gives the next task its baseline, and plans a solo run if its program is a new one. */
static bool prepare_task(Run *run, Error *error) {
  const TaskSpec *specs = run->scenario->tasks;
  int id = (int)run->tasks_prepared++;
  if (!sweeps(&specs[id].program)) return true;
  size_t solo = 0;
  while (solo < run->solo_count &&
         !same_accesses(&specs[run->solos[solo].task].program, &specs[id].program))
    solo++;
  if (solo == run->solo_count) {
    APPEND(run->solos, run->solo_count,
           (Solo){id, new_baseline(&specs[id].program, &run->baselines)});
    if (run->baselines.count - run->solo_count > MAX_SOLO_SWEEPS)
      return fail(error, "the programs have more than %d different sweeps", MAX_SOLO_SWEEPS);
    if ((run->solo_work += solo_work(run, &specs[id].program)) > MAX_ACCESSES)
      return fail(error,
                  "too much work: running each program alone would take more than %s accesses",
                  format_number(MAX_ACCESSES).text);
  }
  run->sim->tasks[id].solo = run->solos[solo].costs;
  return true;
}

static bool spend(Sim *sim, uint64_t *budget, uint64_t limit, Error *error) {
  Goal goal = NO_GOAL;
  uint64_t before = sim->work;
  goal.work = before + MIN(*budget, limit - before);
  bool ok = sim_advance(sim, goal, error);
  *budget -= MIN(*budget, sim->work - before);
  return ok;
}

bool run_advance(Run *run, uint64_t budget, Error *error) {
  while (budget && !run->done) {
    if (run->solo_sim) {
      if (!spend(run->solo_sim, &budget, UINT64_MAX, error)) return false;
      if (!run->solo_sim->finished) continue;
      budget -= MIN(budget, run->solo_arena.size_bytes / 64);
      arena_free(&run->solo_arena);
      run->solo_sim = NULL;
    } else if (run->tasks_prepared < run->scenario->task_count) {
      if (!prepare_task(run, error)) return false;
    } else if (run->solos_started < run->solo_count) {
      Solo solo = run->solos[run->solos_started++];
      run->solo_sim = sim_new_solo(run->scenario, solo.task, solo.costs, &run->solo_arena);
    } else {
      Sim *sim = run->sim;
      if (run->options.seekable && sim->work >= run->snapshots.due)
        snapshots_take(&run->snapshots, sim, &run->arena);
      sim->history = &run->history;
      bool ok = spend(sim, &budget, run->options.seekable ? run->snapshots.due : UINT64_MAX, error);
      sim->history = NULL;
      if (!ok) return false;
      run->done = sim->finished;
      run->elapsed = sim->now;
      memcpy(run->steps, sim->steps, sizeof run->steps);
    }
  }
  return true;
}

static void seek(Run *run, Goal goal) {
  if (goal.grain == run->at.grain && goal.step == run->at.step && goal.time == run->at.time &&
      run->at.work)
    return;
  run->at = goal;
  snapshots_seek(&run->snapshots, run->sim, &run->arena, goal);
}

void run_seek(Run *run, int grain, uint64_t step) {
  seek(run, (Goal){grain, step, UINT64_MAX, NEVER});
}

void run_seek_time(Run *run, Time time) { seek(run, (Goal){0, UINT64_MAX, UINT64_MAX, time}); }

Time run_now(const Run *run) { return run->sim->now; }
bool run_at_end(const Run *run) { return run->sim->finished; }
uint64_t run_step(const Run *run, int grain) { return run->sim->steps[grain]; }
uint64_t run_last_step(const Run *run, int grain) { return run->steps[grain]; }
const char *run_event_name(const Run *run) { return run->sim->event.name; }
uint64_t run_work(const Run *run) { return run->sim->work; }

bool run_stops_here(const Run *run, int grain) {
  return run->scenario->grains[grain].stops & run->sim->event.happenings;
}

const char *run_grain_name(const Run *run, int grain) {
  return grain < run->scenario->grain_count ? run->scenario->grains[grain].name : NULL;
}

double run_progress(const Run *run) {
  double work = (double)run_work(run), duration = (double)run->scenario->duration;
  /* With no duration the end is unknown, so this only creeps towards it. */
  return duration > 0 ? (double)run_now(run) / duration : work / (work + 5e6);
}
