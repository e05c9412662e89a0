#include "core/sim/scenario.h"

Scenario *scenario_new(void) {
  Scenario *scenario = allocate(1, sizeof *scenario);
  *scenario = (Scenario){.cores = 1, .seed = 1, .workload = workload_new()};
  return scenario;
}

void scenario_free(Scenario *scenario) {
  if (!scenario) return;
  workload_free(&scenario->workload);
  free(scenario->paging.tables.entries);
  free(scenario->paging.preloaded);
  warnings_free(&scenario->warnings);
  free(scenario);
}
