/* Pipes. Only the number of items matters, so one also serves as a semaphore or a condition.
 *
 * Readers are served strictly in turn. Not modelled: a full pipe, and copying the data. */
#pragma once

#include "core/kernel/kernel.h"

/* Takes the items, if they are there and no other reader is waiting. */
bool pipe_take(Channel *pipe, int64_t items);

/* Gives the first waiter its items, if they are there. The caller must then wake it. */
bool pipe_serve_first(Channel *pipe);

/* Blocks the core's task until it can have all of the items. */
void pipe_read(Kernel *kernel, Core *core, Channel *pipe, int64_t items);

/* The writer is NULL for a request that arrives from outside the machine. */
void pipe_write(Kernel *kernel, Core *writer, Channel *pipe, int64_t items);

/* The next item to be written is the request that the reader follows. */
void pipe_trace_next_item(Kernel *kernel, Channel *pipe);

void pipe_broadcast(Kernel *kernel, Core *caller, Channel *pipe);
