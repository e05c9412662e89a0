/* Translating a program's listed addresses, and keeping each step of that for the reader. */
#pragma once

#include "core/sim/state.h"

/* Puts the scenario's preloaded pages in the TLB of the core that starts with the first task.
 * Returns false if there are some, and no core does. */
bool lookups_preload(Sim *sim);

/* Notes the access that the core's task has just made, from a position in an `access` operation. */
void lookups_note(Sim *sim, const Core *core, const Op *op, int64_t position);
