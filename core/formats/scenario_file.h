/* Reads the part of a scene that describes a run. docs/scenarios.md is the reference. */
#pragma once

#include "core/sim/scenario.h"
#include "core/template/expression.h"

/* `names` gives the knobs, and may be NULL. `machine`, a preset's name or an object, replaces the
 * scene's own unless it is NULL. */
Scenario *scenario_read(const cJSON *json, const Scope *names, const cJSON *machine, Error *error);
void scenario_free(Scenario *scenario);

/* Adds the lines of its caches and TLBs to a total, and fails if that passes the limit. */
bool scenario_count_lines(const Scenario *scenario, double *total, Error *error);

/* The machine that the scenario runs on, as JSON. */
cJSON *scenario_machine(const cJSON *json, const Scope *names, const cJSON *machine, Error *error);

/* Between this reader's two files. */
bool tasks_read(const cJSON *tasks, const Scope *names, Scenario *scenario, Error *error);
bool traces_read(const cJSON *traces, Symbols *symbols, Error *error);
bool cores_read(const cJSON *object, const char *key, int cores, uint64_t *mask, Error *error);
