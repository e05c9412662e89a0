/* Locks under priority scheduling: the most urgent waiter is woken first, and may lend the holder
 * its priority.
 *
 * An urgent task that waits for a lock has to wait for the holder, and so for every task that is
 * more urgent than the holder. That is priority inversion. With inheritance, the holder runs at the
 * priority of its most urgent waiter until it unlocks. Under other policies these do nothing. */
#pragma once

#include "core/kernel/kernel.h"

/* The core's task has just joined the lock's wait queue. */
void note_lock_waiter(Kernel *kernel, const Core *core, Channel *lock);

/* Brings the most urgent waiter to the front of the lock's wait queue, which it is about to leave.
 */
void choose_lock_waiter(Channel *lock);

/* Call when the task has taken or released a lock. */
void update_inherited_priority(Kernel *kernel, Task *task, Time now);
