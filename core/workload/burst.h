/* CPU bursts: how long a program will compute before it next gives up its core of its own accord.
 *
 * A burst ends at an io, a sleep, a read, a wait or the exit. A compute of random length counts as
 * its mean. A pass over memory counts as if every line came from the first cache that can hold
 * them all, which is an estimate. The kernel's own time is left out. */
#pragma once

#include "core/workload/workload.h"

/* The time of one access in a sweep, a touch or a trace. */
Time access_length(const Op *op, const Machine *machine, const Symbols *symbols);

/* From the start of the operation at `pc`, inside the loops that it is part-way through. It is in
 * picoseconds, and infinite for a burst without end. */
double burst_length(const Program *program, int pc, const Loops *loops, const Machine *machine,
                    const Symbols *symbols);

/* Whether the program comes to a loop that it never leaves, and in which it never blocks. */
bool has_endless_burst(const Program *program);
