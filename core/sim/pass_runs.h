/* The fast path through a pass: runs of accesses, with the same result as making each alone. */
#pragma once

#include "core/hardware/fast/memory_run.h"
#include "core/sim/pass.h"
#include "core/sim/pass_order.h"

enum { SHORTEST_RUN = 6 }; /* Fewer accesses are quicker alone. */

static inline Time pass_slowest_access(const Memory *memory, const Pass *pass) {
  Time translation = memory->worst_case.translation;
  if (is_sampled_chase(pass->op, memory->machine))
    translation = sampling_weigh(memory->machine, translation);
  return MAX(translation + memory->worst_case.line, 1);
}

/* A trace mixes reads with writes, a listed address may fault, and stale translations mix address
 * spaces, so none of them runs. */
static inline bool pass_can_run(const Memory *memory, const Pass *pass, int64_t accesses,
                                Time time_allowed) {
  if (pass->trace || pass->list || pass->stale_translations) return false;
  if (!machine_allows_runs(memory->machine)) return false;
  return accesses >= SHORTEST_RUN &&
         time_allowed > SHORTEST_RUN * pass_slowest_access(memory, pass);
}

/* Makes accesses from position `from`, short of `to`, and stops before they have taken
 * `time_allowed`. Adds their number and their times to `spent`, but not their walks. */
void pass_make_runs(Memory *memory, const Context *context, const Pass *pass, int64_t from,
                    int64_t to, Time time_allowed, Spent *spent);
