/* The simulator: the engine, the hardware, the kernel and the programs, wired together.
 *
 * Where it is stopped and resumed changes nothing. Stepping back and refill's baseline are in
 * run.h, which is what most callers want. */
#pragma once

#include "core/sim/state.h"

Sim *sim_new(const Scenario *scenario, bool may_skip, Arena *arena);

/* Where to stop: at a step of a grain, before any event later than a time, or after some work. */
typedef struct {
  int grain;
  uint64_t step, work;
  Time time;
} Goal;
#define NO_GOAL ((Goal){.step = UINT64_MAX, .work = UINT64_MAX, .time = NEVER})

/* Also stops before a task runs whose baselines are pending. Fails past a limit, or at a fault in a
 * program. */
bool sim_advance(Sim *sim, Goal goal, Error *error);

/* The task that the simulation has stopped for, or NO_TASK if it can go on. */
int sim_awaited_task(const Sim *sim);

/* Brings every core to the same time and books what each was doing, so that the ledger adds up. */
void sim_finish(Sim *sim, Ending ending);
