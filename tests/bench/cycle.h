/* The cache benchmark's loop, built both natively and as WebAssembly. */
#pragma once

#include "core/replay/replay.h"

typedef struct Cycle Cycle;

Cycle *cycle_new(const uint64_t *addresses, size_t count); /* With cold caches. */
void cycle_run(Cycle *cycle, int passes);
double cycle_misses(const Cycle *cycle, int level);
