#include "core/formats/scenario_file.h"

#include "core/formats/machine_file.h"
#include "core/formats/scenario_parts.h"
#include "core/template/template.h"
#include "core/workload/runtimes.h"
#include <math.h>

/* The machine */

static cJSON *chosen_machine(const cJSON *json, const Scope *names, const cJSON *choice,
                             Error *error) {
  cJSON *own;
  if (!template_fill(cJSON_GetObjectItem(json, "machine"), names, NULL, &own, error)) return NULL;
  cJSON *machine = machine_describe(choice ? choice : own, error);
  cJSON_Delete(own);
  return machine;
}

static bool apply_override(const cJSON *json, const Scope *names, cJSON *machine, Error *error) {
  cJSON *override;
  if (!template_fill(cJSON_GetObjectItem(json, "override"), names, NULL, &override, error))
    return false;
  bool is_object = !override || cJSON_IsObject(override);
  json_merge(machine, override);
  cJSON_Delete(override);
  if (!is_object) return fail(error, "must be an object");
  return true;
}

cJSON *scenario_machine(const cJSON *json, const Scope *names, const cJSON *choice, Error *error) {
  cJSON *machine = chosen_machine(json, names, choice, error);
  if (!machine) {
    error_prefix(error, "machine");
    return NULL;
  }
  if (apply_override(json, names, machine, error)) return machine;
  error_prefix(error, "override");
  cJSON_Delete(machine);
  return NULL;
}

static bool read_machine(const cJSON *json, const Scope *names, const cJSON *choice,
                         Machine *machine, Error *error) {
  cJSON *description = scenario_machine(json, names, choice, error);
  if (!description) return false;
  bool ok = machine_read(description, machine, error);
  cJSON_Delete(description);
  if (!ok) return fail_in(error, "machine");
  return true;
}

/* What comes from outside */

static bool read_core(const cJSON *json, int cores, CoreMask *mask, Error *error) {
  double core;
  if (!json_quantity(json, (Range){.max = cores - 1, .whole = true}, &core, error)) return false;
  *mask |= core_bit((int)core);
  return true;
}

static bool read_core_or_list(const cJSON *json, int cores, CoreMask *mask, Error *error) {
  if (!cJSON_IsArray(json)) return read_core(json, cores, mask, error);
  if (!json->child) return fail(error, "must name a core");
  const cJSON *item;
  cJSON_ArrayForEach (item, json)
    if (!read_core(item, cores, mask, error)) return false;
  return true;
}

bool cores_read(const cJSON *object, const char *key, int cores, CoreMask *mask, Error *error) {
  const cJSON *json = cJSON_GetObjectItem(object, key);
  *mask = json ? 0 : all_cores(cores);
  if (json && !read_core_or_list(json, cores, mask, error)) return fail_in(error, "%s", key);
  return true;
}

static bool read_disturbance(const cJSON *json, Scenario *scenario, Disturbance *disturbance,
                             Error *error) {
  if (!json) return true;
  if (!json_known_keys(json, WORDS("every", "lasts", "cores"), error) ||
      !json_time(json, "every", &disturbance->every, error) ||
      !json_time(json, "lasts", &disturbance->lasts, error) ||
      !cores_read(json, "cores", scenario->cores, &disturbance->cores, error))
    return false;
  if (disturbance->lasts > 0 && disturbance->every == 0)
    return fail(error, "every: must be more than 0");
  if (!cJSON_HasObjectItem(json, "lasts"))
    warnings_add(&scenario->warnings, "%s does nothing without \"lasts\"", json->string);
  return true;
}

static bool read_steal(const cJSON *json, Scenario *scenario, Error *error) {
  return read_disturbance(json, scenario, &scenario->workload.steal, error);
}

static bool read_interrupts(const cJSON *json, Scenario *scenario, Error *error) {
  return read_disturbance(json, scenario, &scenario->workload.interrupts, error);
}

static bool read_arrivals(const cJSON *json, Scenario *scenario, Error *error) {
  if (!json) return true;
  Workload *workload = &scenario->workload;
  double per_second = 1;
  if (!json_known_keys(json, WORDS("pipe", "rate", "follow"), error) ||
      !json_int(json, "follow", 0, INT32_MAX, &workload->arrivals.follow, error) ||
      !json_number(json, "rate", (Range){.min = 1, .max = 1e8}, &per_second, error))
    return false;
  workload->arrivals.mean_gap = llround(1e9 * NS / per_second);

  size_t named_by_programs = workload->symbols.channel_count;
  const char *pipe = json_text(json, "pipe", "");
  if (!symbols_channel(&workload->symbols, pipe, false, &workload->arrivals.channel, error))
    return fail_in(error, "pipe");
  if (workload->symbols.channel_count > named_by_programs)
    warnings_add(&scenario->warnings, "arrivals: no program reads the pipe \"%s\"", pipe);
  return true;
}

/* The whole */

static bool read_part(const cJSON *json, const char *key,
                      bool (*read)(const cJSON *, Scenario *, Error *), Scenario *scenario,
                      Error *error) {
  if (!read(cJSON_GetObjectItem(json, key), scenario, error)) return fail_in(error, "%s", key);
  return true;
}

/* Each part may rely on those before it. */
static bool read_filled(const cJSON *json, const Scope *names, Scenario *scenario, Error *error) {
  return json_int(json, "cores", 1, MAX_CORES, &scenario->cores, error) &&
         json_time(json, "duration", &scenario->duration, error) &&
         json_int(json, "switches", 0, INT32_MAX, &scenario->switches, error) &&
         json_time(json, "interval", &scenario->stepping.interval, error) &&
         json_int(json, "batch", 0, INT32_MAX, &scenario->stepping.batch, error) &&
         read_part(json, "kernel", kernel_read, scenario, error) &&
         tasks_read(cJSON_GetObjectItem(json, "tasks"), names, scenario, error) &&
         read_part(json, "page_tables", page_tables_read, scenario, error) &&
         read_part(json, "preload", preload_read, scenario, error) &&
         read_part(json, "steal", read_steal, scenario, error) &&
         read_part(json, "interrupts", read_interrupts, scenario, error) &&
         read_part(json, "arrivals", read_arrivals, scenario, error) &&
         workload_check_runtime_channels(&scenario->workload, error) &&
         read_part(json, "grains", grains_read, scenario, error);
}

static bool fill_templates(const cJSON *json, const Scope *names, cJSON *filled, Error *error) {
  for (const char *const *key = WORDS(SCENARIO_RUN_FIELDS); *key; key++) {
    cJSON *part;
    if (!template_fill(cJSON_GetObjectItem(json, *key), names, "program", &part, error))
      return fail_in(error, "%s", *key);
    if (part) cJSON_AddItemToObject(filled, *key, part);
  }
  return true;
}

Scenario *scenario_read(const cJSON *json, const Scope *names, const cJSON *machine, Error *error) {
  Scenario *scenario = scenario_new();
  const cJSON *seed = scope_find(names, "seed");
  if (cJSON_IsNumber(seed)) scenario->seed = (uint64_t)seed->valueint;

  cJSON *filled = cJSON_CreateObject();
  bool ok = read_machine(json, names, machine, &scenario->machine, error) &&
            read_part(json, "traces", traces_read, scenario, error) &&
            fill_templates(json, names, filled, error) &&
            read_filled(filled, names, scenario, error) && scenario_check_size(scenario, error);
  cJSON_Delete(filled);
  if (ok) return scenario;
  scenario_free(scenario);
  return NULL;
}
