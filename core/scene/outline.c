/* What holds for every step of a scene, so that a figure can lay itself out once. */
#include "core/scene/frame.h"

#include "core/describe/describe.h"
#include "core/formats/scenario_file.h"
#include "core/scene/knobs.h"

/* How far to look for a long caption, in steps and in accesses' worth of replay. */
enum { MAX_STEPS_SEARCHED = 40, MAX_WORK_SEARCHED = 100000 };

static bool keep_longer_caption(Scene *scene, Position position, Text *longest, Error *error) {
  Text caption = {0};
  bool ok = scene_caption(scene, position, &caption, error);
  if (caption.length > longest->length) {
    free(longest->data);
    *longest = caption;
  } else {
    free(caption.data);
  }
  return ok;
}

/* A figure keeps room for its longest caption, so that its height does not change from step to
 * step. The first captions and the last stand for them all. */
static bool find_longest_caption(Scene *scene, int grain, Text *longest, Error *error) {
  uint64_t last = scene_steps(scene, grain);
  for (uint64_t step = 0; step < last && step <= MAX_STEPS_SEARCHED; step++) {
    if (!keep_longer_caption(scene, (Position){grain, step}, longest, error)) return false;
    if (run_work(scene_selected_run(scene)) > MAX_WORK_SEARCHED) break;
  }
  return keep_longer_caption(scene, (Position){grain, last}, longest, error);
}

static bool add_grains(Scene *scene, cJSON *outline, Error *error) {
  const Run *run = scene_selected_run(scene);
  cJSON *grains = cJSON_AddArrayToObject(outline, "grains");
  for (int grain = 0; run_grain_name(run, grain); grain++) {
    cJSON *described = json_append_object(grains);
    PUT(described, {"name", .text = run_grain_name(run, grain)},
        {"steps", scene_steps(scene, grain)});
    Text longest = {0};
    bool ok = find_longest_caption(scene, grain, &longest, error);
    json_add_text(described, "longest_caption", &longest);
    if (!ok) return false;
  }
  return true;
}

/* Whether a part of the machine is measured, fitted, cited or assumed. */
static const char *basis_of(const cJSON *machine, const char *part) {
  return json_text(cJSON_GetObjectItem(machine, part), "basis", "assumed");
}

static bool add_machine(const Scene *scene, cJSON *outline, Error *error) {
  const Variant *variant = &scene->variants[scene->selected];
  Scope scope = {.names = variant->names};
  cJSON *machine = scenario_machine(scene->json, &scope, scene->machine, error);
  if (!machine) return false;
  const char *memory = scenario_uses_memory(variant->scenario) ? basis_of(machine, "l1") : "";
  PUT(cJSON_AddObjectToObject(outline, "machine"), {"name", .text = json_text(machine, "name", "")},
      {"costs", .text = basis_of(machine, "costs")}, {"memory", .text = memory});
  cJSON_Delete(machine);
  return true;
}

static void add_results(const Scene *scene, cJSON *outline) {
  cJSON_AddItemToObject(outline, "results", cJSON_Duplicate(scene->results, true));
  cJSON *histories = cJSON_AddArrayToObject(outline, "histories");
  for (int i = 0; i < scene->count; i++)
    cJSON_AddItemToArray(histories, describe_history(scene->variants[i].run));
}

cJSON *scene_outline(Scene *scene, Error *error) {
  const cJSON *knobs = cJSON_GetObjectItem(scene->json, "knobs");
  const cJSON *charts = cJSON_GetObjectItem(scene->json, "charts");
  cJSON *outline = cJSON_CreateObject();
  PUT(outline, {"selected", scene->selected}, {"seed", scene_selected_run(scene)->scenario->seed},
      {"charts", cJSON_GetArraySize(charts)});
  cJSON_AddBoolToObject(outline, "has_problems", cJSON_HasObjectItem(scene->json, "problems"));
  cJSON_AddItemToObject(outline, "causes", cJSON_CreateStringArray(cause_names, CAUSES));
  cJSON_AddItemToObject(outline, "knobs", knobs_describe(knobs, scene->knobs));
  scene_add_warnings(scene, outline);
  add_results(scene, outline);
  if (scene_add_question(scene, outline, error) && add_machine(scene, outline, error) &&
      add_grains(scene, outline, error))
    return outline;
  cJSON_Delete(outline);
  return NULL;
}
