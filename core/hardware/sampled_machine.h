/* Set sampling: simulating a fraction of each cache. This is a fast path, and no part of the model.
 *
 * A sweep treats every line of a page alike. So a cache with a fraction of the sets, given that
 * fraction of the lines, misses as often as the whole would. Each simulated line then stands for
 * several real ones, and costs as much as they all do. */
#pragma once

#include "core/hardware/machine.h"
#include "core/util/error.h"

/* Scales a machine down, so that one line stands for 2^shift. */
bool machine_sample(Machine *machine, int shift, Error *error);
