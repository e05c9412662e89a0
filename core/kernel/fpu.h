/* The FP and vector registers, which are many times larger than all the others together.
 *
 * The save is eager: it happens on every switch away from a user task, whether or not the task used
 * them. The restore is put off until the return to user mode, since a kernel thread has no need of
 * them, and the task that was switched out may be the next to come back. */
#pragma once

#include "core/kernel/kernel.h"

/* Steps of a trip. Each returns false if it had nothing to do. */
bool fpu_save(Kernel *kernel, Core *core);
bool fpu_restore(Kernel *kernel, Core *core);

int fpu_state_bytes(const KernelConfig *config, const Task *task);
