/* A trip through the kernel: the architecture's steps, one event at a time.
 *
 * Every trip walks the same table, whether it is a bare system call or a switch between processes.
 * What tells them apart is which steps find something to do. */
#pragma once

#include "core/kernel/kernel.h"

const char *action_name(Action action);

/* Begins a trip. Call trip_step next, and again until the core has left the kernel. */
void trip_begin(Core *core, Entry entry);

/* Takes the next step that has anything to do. It can also stop at one that has not, for a reader
 * who is comparing trips side by side. */
void trip_step(Kernel *kernel, Core *core, bool stop_at_skipped);

/* False if the settings rule the action out on every trip. */
bool trip_can_take(const Kernel *kernel, Action action);
