/* Whether it matters where a task's pages lie. This saves solo runs, and is no part of the model.
 *
 * Two tasks that run one program make the same accesses to different pages. Alone on the machine,
 * they can differ only if those pages crowd some set of a cache or a TLB, so that the task evicts
 * its own entries. Most working sets are too small for that, and then one solo run serves thousands
 * of tasks. */
#pragma once

#include "core/hardware/memory.h"
#include "core/workload/workload.h"

typedef struct {
  bool harmless; /* All tasks of which this is true take the same time to run one program alone. */
  uint64_t work; /* That it took to find out, in accesses' worth. */
} Placement;

Placement placement_of(const Memory *memory, const Workload *workload, const TaskSpec *task);

/* Two tasks with one program make their accesses to the very same pages. */
bool placement_is_same(const TaskSpec *a, const TaskSpec *b);
