/* The lines that pass through a core's caches besides its tasks' own: the kernel's data, the page
 * tables, and whatever runs while the core sleeps. */
#pragma once

#include "core/hardware/memory.h"

/* Switching to a task, or a call from it, reads the kernel's data about it, such as its task_struct
 * and its stack. Returns how many lines that is. */
int read_task_data(Memory *memory, CoreMemory *core, int task);

/* While a core sleeps, interrupts and whatever else shares it push lines out of its caches. This
 * lets them in, once for each sleep, and returns how many there were. */
int lose_lines_to_sleep(Memory *memory, CoreMemory *core);

/* A page walk ends by reading the page's entry, which is cached as any other data is. A machine's
 * `walk` is the time when L1 has it. This returns how much longer the read took. */
Time read_page_table(Memory *memory, CoreMemory *core, SpaceId space, VirtualPage page);
