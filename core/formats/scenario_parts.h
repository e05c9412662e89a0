/* The readers of a scenario's parts, which scenario_file.c calls once their templates are filled.
 * Each is given NULL for a part that the file leaves out. */
#pragma once

#include "core/sim/scenario.h"
#include "core/template/expression.h"

bool kernel_read(const cJSON *json, Scenario *scenario, Error *error);
bool grains_read(const cJSON *json, Scenario *scenario, Error *error);
bool traces_read(const cJSON *json, Scenario *scenario, Error *error);

/* These need the tasks, and the second needs the first. */
bool page_tables_read(const cJSON *json, Scenario *scenario, Error *error);
bool preload_read(const cJSON *json, Scenario *scenario, Error *error);

/* Parts of the kernel's reader. The second needs the policy's defaults to be in the scenario. */
bool policy_read(const cJSON *json, const SchedClass **policy, Error *error);
bool scheduling_read(const cJSON *json, Scenario *scenario, Error *error);
bool check_tasks_suit_scheduler(Scenario *scenario, Error *error);

/* Programs are still templates, since each member of a group fills in its own. */
bool tasks_read(const cJSON *json, const Scope *names, Scenario *scenario, Error *error);

/* A field that is a core's number or a list of them. Without it, all cores. */
bool cores_read(const cJSON *object, const char *key, int cores, CoreMask *mask, Error *error);

/* Call for a setting that only some policies heed, when the file gives it. */
void warn_unless_policy_heeds(Scenario *scenario, const char *place, const char *setting);
