/* The idle task: what a core runs when nothing else is ready.
 *
 * It halts the core, which saves power but makes it slow to start again. A halted core takes no
 * ticks or other disturbances. Not modelled: polling before the halt, and deeper sleeps. */
#pragma once

#include "core/kernel/kernel.h"

/* The idle task's next move: to halt, to wake up, or to begin a trip to the scheduler. */
void do_idle(Kernel *kernel, Core *core);
