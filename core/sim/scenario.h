/* A scenario: a machine, a kernel, a workload to run on them, and when to stop.
 *
 * formats/scenario_file.h reads one from JSON. Simulating it never changes it. */
#pragma once

#include "core/kernel/config.h"
#include "core/sim/steps.h"
#include "core/util/warnings.h"
#include "core/workload/workload.h"

typedef struct {
  Machine machine;
  int cores;
  KernelConfig kernel;
  Workload workload;
  Paging paging;
  uint64_t seed;

  /* A run ends at the first of these, or else when its foreground tasks have. Zero is not set. */
  Time duration;
  int switches;

  Stepping stepping;
  Warnings warnings; /* About settings that do nothing. */
} Scenario;

Scenario *scenario_new(void); /* With one core and seed 1, but no machine, kernel or tasks. */
void scenario_free(Scenario *scenario);

static inline bool scenario_uses_memory(const Scenario *scenario) {
  return scenario->workload.uses_memory;
}

static inline bool scenario_is_open_ended(const Scenario *scenario) {
  return scenario->duration == 0 && scenario->switches == 0;
}
