/* What the simulator must know of the hardware to skip passes that provably repeat. */
#pragma once

#include "core/hardware/memory.h"

enum { CORE_COUNTERS = 4, CACHE_COUNTERS = 3 };
enum { MAX_COUNTERS = CORE_COUNTERS + CACHE_COUNTERS * (MAX_TLB_LEVELS + MAX_LEVELS) };

/* Lists every counter that one core's accesses move, and returns how many there are. */
int memory_counters(Memory *memory, int core, uint64_t *counters[MAX_COUNTERS]);

/* How many undisturbed passes of a fixed order make all later ones alike, or 0 if none do. */
int memory_passes_to_settle(const Machine *machine);
