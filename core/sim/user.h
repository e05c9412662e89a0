/* User mode: a core runs its task's program, one operation at a time, until something takes it into
 * the kernel. That is either the program itself, by a system call, or an interrupt. */
#pragma once

#include "core/sim/state.h"

void users_init(Sim *sim, Arena *arena);

/* Makes one event. Fails if the program does something that has no meaning. */
bool user_step(Sim *sim, Core *core, Allowance allowance, Error *error);
