/* Reads the part of a scene that describes a run. docs/scenarios.md is the reference. */
#pragma once

#include "core/sim/meter.h"
#include "core/sim/scenario.h"
#include "core/template/expression.h"

/* The templates among a file's fields that describe the run, besides the machine's. */
#define SCENARIO_RUN_FIELDS                                                                        \
  "cores", "kernel", "tasks", "steal", "interrupts", "arrivals", "duration", "switches", "batch",  \
      "interval", "grains", "page_tables", "preload"
#define SCENARIO_MACHINE_FIELDS "machine", "override"

/* `names` gives the knobs, and may be NULL. `machine`, a preset's name or an object, replaces the
 * scene's own unless it is NULL. */
Scenario *scenario_read(const cJSON *json, const Scope *names, const cJSON *machine, Error *error);

/* The machine that the scenario runs on, as JSON. */
cJSON *scenario_machine(const cJSON *json, const Scope *names, const cJSON *machine, Error *error);
