/* What the policy knows of the tasks, for a reader. Asking changes nothing. */
#pragma once

#include "core/kernel/kernel.h"

/* Lists up to `most` of the tasks that wait in the core's queue, foremost first, and returns how
 * many that was. Cores that share a queue all give the same list. */
int waiting_in_order(const Kernel *kernel, const Core *core, const Task **tasks, int most);

Standing standing_of(const Kernel *kernel, const Task *task, Time now);
