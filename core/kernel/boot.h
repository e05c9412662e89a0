/* Starting the kernel. */
#pragma once

#include "core/kernel/kernel.h"

/* Give it a kernel with only its config, machine, workload, engine, memory and random set. It comes
 * back with each core in user mode, in the first task that was placed there. */
void kernel_boot(Kernel *kernel, Arena *arena);
