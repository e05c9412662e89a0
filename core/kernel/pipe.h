/* Pipes. Only the number of items matters, so one also serves as a semaphore or a condition.
 *
 * Readers are served strictly in turn. Not modelled: a full pipe, and copying the data. */
#pragma once

#include "core/kernel/kernel.h"

/* Blocks the core's task until it can have all of the items. */
void pipe_read(Kernel *kernel, Core *core, Channel *pipe, int64_t items);

/* The writer is NULL for a request that arrives from outside the machine. */
void pipe_write(Kernel *kernel, Core *writer, Channel *pipe, int64_t items);
