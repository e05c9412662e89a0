/* A task's passes over memory, and dividing their time into useful work and refill.
 *
 * The core's clock moves on with every access, but the ledger hears of them only in batches: at the
 * end of a pass, at an interrupt, or as often as the scenario asks. Each batch is then set against
 * its baseline. That way the result does not depend on where a reader paused the run. */
#pragma once

#include "core/sim/state.h"

void sweeps_init(Sim *sim, Arena *arena);

/* Makes as many accesses as it is allowed, up to the end of the batch. */
void sweep_step(Sim *sim, Core *core, const Op *op, Allowance allowance);

/* Books the accesses that the core's task has made since the last batch, if there are any. */
void sweep_book(Sim *sim, Core *core);
