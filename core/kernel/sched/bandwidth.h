/* CPU quotas, as a container has: a group of tasks may use only so much time in each period.
 *
 * Once that is spent its tasks are throttled until the next period, even if cores are idle. Time is
 * counted only at ticks and switches, so a group can overrun, and pays that back later. */
#pragma once

#include "core/kernel/kernel.h"

void charge_quota(Kernel *kernel, Core *core); /* For its task's time since the last charge. */
bool out_of_quota(Kernel *kernel, const Task *task, Time now);
void throttle(Kernel *kernel, Task *task, Time now); /* A timer wakes it when the period ends. */
