/* System calls. A call is not a context switch, though one that blocks leads to one. */
#pragma once

#include "core/kernel/kernel.h"

/* Begins a trip through the kernel. The task's PC must already be where it is to come back to. */
void syscall_begin(Core *core, Syscall call);

void handle_syscall(Kernel *kernel, Core *core);
