/* Keeps the record of user threads (sim/runtime.h) in step with their carriers.
 *
 * A real kernel does none of this, and no decision of this one depends on it. It is here so that a
 * user thread can have a state, a lane and a waiting time, as any other task has. */
#pragma once

#include "core/kernel/kernel.h"

void set_user_thread_state(Kernel *kernel, Task *thread, TaskState state, Time time);
