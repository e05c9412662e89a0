/* Passes over memory, and dividing their time into useful work and refill. */
#include "core/kernel/kernel.h"
#include "core/sim/sim.h"

static void add_spent(Spent *total, Spent part) {
  total->accesses += part.accesses;
  total->walks += part.walks;
  total->tlb_time += part.tlb_time;
  total->cache_time += part.cache_time;
}

/* What the pass had cost by this position in the solo run. */
static Spent solo_spent(const Task *task, int pc, int64_t position) {
  const SoloCost *solo = &task->solo[pc];
  int pass = MIN(task->passes_seen[pc], SOLO_PASSES - 1);
  int64_t mark = position / solo->stride, past = position % solo->stride;
  Spent low = solo->marks[mark][pass], high = solo->marks[mark + (past > 0)][pass];
  double part = past ? (double)past / (double)(high.accesses - low.accesses) : 0;
  return (Spent){position, 0, low.tlb_time + (Time)(part * (double)(high.tlb_time - low.tlb_time)),
                 low.cache_time + (Time)(part * (double)(high.cache_time - low.cache_time))};
}

/* How much longer than alone the accesses up to `position` took. */
static Spent refill_in(const Task *task, int pc, int64_t position, Spent spent) {
  if (!task->solo) return (Spent){0};
  Spent from = solo_spent(task, pc, position - spent.accesses), to = solo_spent(task, pc, position);
  return (Spent){spent.accesses, 0, MAX(spent.tlb_time - (to.tlb_time - from.tlb_time), 0),
                 MAX(spent.cache_time - (to.cache_time - from.cache_time), 0)};
}

static void mark_solo(const SoloCost *solo, int pass, int64_t position, Spent spent) {
  int64_t mark = (position - 1) / solo->stride;
  if (pass == SOLO_PASSES) return;
  add_spent(&spent, solo->marks[mark][pass]);
  for (; pass < SOLO_PASSES; pass++) solo->marks[mark + 1][pass] = spent;
}

void sweep_settle(Sim *sim, Core *core) {
  Task *task = core->current;
  Spent spent = task->unsettled;
  if (!spent.accesses) return;
  int pc = core->registers.pc;
  Spent refill = refill_in(task, pc, task->position, spent);
  Time total = spent.tlb_time + spent.cache_time, start = core->time - total,
       lost = refill.tlb_time + refill.cache_time;
  book(sim, core, start, TLB_REFILL, refill.tlb_time);
  book(sim, core, start + refill.tlb_time, CACHE_REFILL, refill.cache_time);
  book(sim, core, start + lost, USEFUL, total - lost);
  task->unsettled = (Spent){0};
  sim->event.spent = spent;
  sim->event.refill = refill;

  if (sim->solo_out) mark_solo(&sim->solo_out[pc], task->passes_seen[pc], task->position, spent);
  if (sim->points == MAX_POINTS) return;
  sim->points++;
  double accesses = (double)spent.accesses;
  WarmthPoint point = {core->time,
                       task->id,
                       core->id,
                       spent.accesses,
                       spent.walks,
                       sim->tlb_flushes,
                       in_ns(total) / accesses,
                       in_ns(total - lost) / accesses};
  if (sim->history) APPEND(sim->history->points, sim->history->point_count, point);
}

static void make_accesses(Sim *sim, Core *core, const Op *op, Time horizon, int64_t last) {
  const Scenario *scenario = sim->scenario;
  Task *task = core->current;
  Pass pass = {op, op->kind == OP_TRACE ? &scenario->symbols.traces[op->target] : NULL,
               op->shared ? 0 : task->spec->first_page, scenario->seed, !scenario->kernel.flush};
  Stretch stretch = pass_advance(&sim->memory, kernel_user_context(sim, core), &pass,
                                 task->position, last, horizon - core->time);
  add_spent(&task->unsettled, stretch.spent);
  add_spent(&sim->streak.spent, stretch.spent);
  sim->event.access = stretch.last;
  sim->event.line = stretch.last_virtual_line;
  sim->event.count = stretch.spent.accesses;
  sim->event.cost = stretch.last.tlb_time + stretch.last.cache_time;
  task->position += stretch.spent.accesses;
  core->time += stretch.spent.tlb_time + stretch.spent.cache_time;
  sim->now = core->time - sim->event.cost; /* As if each access had been an event. */
}

/* Once passes are provably alike, books as many more as fit before the horizon. Always leaves the
 * last to be made. */
static void skip_passes(Sim *sim, Core *core, const Op *op, Time horizon) {
  Streak *streak = &sim->streak;
  Task *task = core->current;
  Time pass = streak->spent.tlb_time + streak->spent.cache_time;
  bool alike = ++streak->passes > MAX(sim->settle_passes, SOLO_PASSES);
  Time room = MIN(horizon, (Time)(2 * MAX_TIME_NS) * NS) - core->time - 1;
  int64_t skipped =
      alike && pass ? MAX(MIN(room / pass, op->passes - task->passes_done - 1), 0) : 0;

  uint64_t *counters[MAX_COUNTERS];
  for (int i = 0, count = memory_counters(&sim->memory, core->id, counters); i < count; i++) {
    *counters[i] += (uint64_t)skipped * (*counters[i] - streak->counters[i]);
    streak->counters[i] = *counters[i];
  }
  Spent refill =
      skipped ? refill_in(task, core->registers.pc, op->amount, streak->spent) : (Spent){0};
  charge(sim, core, TLB_REFILL, skipped * refill.tlb_time);
  charge(sim, core, CACHE_REFILL, skipped * refill.cache_time);
  charge(sim, core, USEFUL, skipped * (pass - refill.tlb_time - refill.cache_time));
  task->passes_done += skipped;
  sim->skipped_passes += (uint64_t)skipped;
  streak->spent = (Spent){0};
}

static void end_pass(Sim *sim, Core *core, const Op *op, Time horizon) {
  Task *task = core->current;
  uint8_t *seen = &task->passes_seen[core->registers.pc];
  *seen += *seen < SOLO_PASSES;
  task->position = 0;
  if (++task->passes_done < (sim->solo_out ? MIN(op->passes, SOLO_PASSES) : op->passes)) {
    if (sim->settle_passes) skip_passes(sim, core, op, horizon);
    return;
  }
  task->passes_done = 0;
  core->registers.pc++;
  sim->streak.task = NULL;
}

void sweep_step(Sim *sim, Core *core, const Op *op, Time horizon, Pause pause) {
  Task *task = core->current;
  int foreign_lines = memory_catch_up(&sim->memory, core->id, task->id);
  sim->work += (uint64_t)foreign_lines * sim->access_work;
  if (sim->streak.task != task || foreign_lines) {
    sim->streak.task = task;
    sim->streak.passes = task->position ? -1 : 0; /* A part of a pass proves nothing. */
  }
  int64_t batch = sim->solo_out ? sim->solo_out[core->registers.pc].stride : sim->scenario->batch;
  int64_t stop = batch ? MIN(op->amount, (task->position / batch + 1) * batch) : op->amount;
  int64_t last = task->position + (int64_t)MIN(pause.accesses, (uint64_t)(stop - task->position));
  make_accesses(sim, core, op, pause.time < horizon ? pause.time + 1 : horizon, last);
  sim_emit(sim, "access", ON_ACCESS);
  if (task->position < stop) return;
  sweep_settle(sim, core);
  sim_emit(sim, "access", ON_BATCH);
  if (task->position < op->amount) return;
  sim_emit(sim, "access", ON_PASS | ON_WORK);
  end_pass(sim, core, op, horizon);
}
