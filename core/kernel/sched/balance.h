/* Spreading tasks over cores. A core's load is simply how many tasks want it.
 *
 * Not modelled: scheduling domains, load averages, and any thought for what is in the caches. */
#pragma once

#include "core/kernel/kernel.h"

/* The least loaded core that the task may use, or its last one if that is as good. */
Core *select_task_rq(Kernel *kernel, const Task *task);

/* Moves one waiting task to this core, or from it to a halted one, if that evens out the loads. */
void balance(Kernel *kernel, Core *core);

/* Call after giving a core a task. If the core is halted, or has been asked to switch, this
 * interrupts it so that it will notice. */
void kick_core(Core *core, Time time);
