/* Coherence. Any number of cores may hold a line to read it, but a writer must hold the only copy.
 * So a write invalidates the copies in other cores' private caches, and a read leaves them there,
 * clean. */
#pragma once

#include "core/hardware/memory.h"

/* Call after a core's own caches have served a line from `level`. It asks the `others` that may
 * hold the line too, and returns whether the access had to wait for one of them. */
Transfer coherence_snoop(Memory *memory, CoreSet others, uint64_t line, int level, bool write);
