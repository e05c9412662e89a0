/* One ready queue for all cores, as in xv6, and in Linux until 2.6.
 *
 * No task waits while any core is idle, and no balancing is needed. The price is that tasks wander
 * from core to core and leave their cached data behind, and that the queue needs a lock. A core
 * holds it from its pick until it has let go of the last task, and any other that wants to pick
 * must spin. Not modelled: a waker having to spin too. */
#pragma once

#include "core/kernel/kernel.h"

/* The core that should run a task that has just become ready: one that is idle, or else the one
 * with the least urgent task that the policy would preempt. NULL if it must wait its turn. */
Core *find_core_for(Kernel *kernel, Task *task, Time time);

/* False if another core has the lock. This one is then not due again until it is handed the lock,
 * and should try once more. With a queue for each core, these two do nothing. */
bool lock_queue(Kernel *kernel, Core *core);
void unlock_queue(Kernel *kernel, const Core *core);

/* A waker has the lock until it has queued its task, so no core picks that task any sooner. */
void keep_queue_locked_until(Kernel *kernel, Time time);
