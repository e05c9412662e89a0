/* Finding tasks that can never be woken, even while others keep the cores busy.
 *
 * The search is hopeful. A task that can run may yet write to any pipe, or release any lock of its
 * own, that its program names, so whoever waits there may run too, and so on. A blocked task that
 * this never reaches is stuck for good. */
#pragma once

#include "core/sim/state.h"

/* Call at any time. Fails if the run can only be a mistake: a task that it is waiting for is stuck,
 * or in a run with a duration, any task that it is about. Once the run has finished, adds a warning
 * if some other task is stuck. */
bool deadlock_check(const Sim *sim, Warnings *warnings, Error *error);
