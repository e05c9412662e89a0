/* User-level threads: coroutines, fibers, goroutines. A runtime is the library that runs them.
 *
 * The kernel never hears of a user thread. It schedules only the runtime's own kernel threads,
 * which are called carriers. A carrier takes a thread from the runtime's ready queue and runs its
 * program. When that thread yields, waits or exits, the carrier saves a few registers and loads
 * those of the next. That is a function call, with no change of mode and no pass through the
 * kernel's scheduler. One carrier gives the textbook's many-to-one model, and several give M:N.
 *
 * A system call is still made by the carrier. If it blocks, the carrier blocks with the thread on
 * its back, and the threads in the queue must wait for it or for another carrier.
 *
 * Not modelled: preempting a user thread, a queue for each carrier, starting more carriers when
 * one blocks, and turning a blocking call into one that does not block. */
#pragma once

#include "core/sim/state.h"

void runtimes_init(Sim *sim, Arena *arena);

/* The core's task is a carrier that must see to something before any user thread goes on. */
bool carrier_has_chore(const Sim *sim, const Core *core);
void carrier_do_chore(Sim *sim, Core *core);

/* Does for the core's user thread what would be a system call for any other task. */
void runtime_call(Sim *sim, Core *core, const Op *op);
