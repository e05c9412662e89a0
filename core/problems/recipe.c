#include "core/problems/recipe.h"

#include "core/scene/knobs.h"
#include "core/scene/script.h"
#include "core/util/data.h"
#include "core/util/random.h"
#include <math.h>

#define MAX_DRAWN_NUMBER 1e15

static const FilePlace problems_place = {.key = "problems"};
static const FilePlace let_place = {.outer = &problems_place, .key = "let"};
static const FilePlace knobs_place = {.outer = &problems_place, .key = "knobs"};
static const FilePlace keep_place = {.outer = &problems_place, .key = "keep"};

/* Reading */

cJSON *scenes_with_problems(void) {
  cJSON *found = cJSON_CreateArray();
  cJSON *names = data_names("scenes/");
  const cJSON *name;
  cJSON_ArrayForEach (name, names) {
    cJSON *scene = data_load("scenes/", name->valuestring);
    if (cJSON_HasObjectItem(scene, "problems"))
      cJSON_AddItemToArray(found, cJSON_Duplicate(name, false));
    cJSON_Delete(scene);
  }
  cJSON_Delete(names);
  return found;
}

static bool fail_without_problems(Error *error) {
  cJSON *names = scenes_with_problems();
  Text others = {0};
  text_add_joined(&others, names, ", ");
  cJSON_Delete(names);
  char *list = text_take(&others);
  error_set(error, "this scene has no problems to work by hand. These scenes do: %s", list);
  free(list);
  return false;
}

static bool parse_parts(Recipe *recipe, const Scene *scene, const cJSON *json, Error *error) {
  if (!json_known_keys(json, WORDS("let", "knobs", "keep"), error) ||
      !json_require(json, "knobs", error))
    return fail_at_place(&problems_place, error);
  const cJSON *knobs = cJSON_GetObjectItem(json, "knobs");
  if (!knobs_check_keys(cJSON_GetObjectItem(scene->json, "knobs"), knobs, error))
    return fail_at_place(&knobs_place, error);

  Arena *arena = &recipe->arena;
  if (!definitions_parse(cJSON_GetObjectItem(json, "let"), &let_place, arena, &recipe->lets, error))
    return false;
  if (!definitions_parse(knobs, &knobs_place, arena, &recipe->knobs, error)) return false;
  TemplateOptions options = {.place = &keep_place};
  return template_parse(cJSON_GetObjectItem(json, "keep"), options, arena, &recipe->keep, error);
}

static bool check_names(Recipe *recipe, Scene *scene, Error *error) {
  const KnownName *drawn = NULL;
  TemplateCheck check = {.warnings = &scene->warnings};
  if (!definitions_check(&recipe->lets, check, &recipe->arena, &drawn, error)) return false;
  check.names = drawn;
  if (!definitions_check(&recipe->knobs, check, &recipe->arena, &drawn, error)) return false;
  check.names = scene->script->all_names;
  return template_check(recipe->keep, &check, error);
}

bool recipe_read(Recipe *recipe, Scene *scene, Error *error) {
  const cJSON *json = cJSON_GetObjectItem(scene->json, "problems");
  if (!json) return fail_without_problems(error);
  if (!parse_parts(recipe, scene, json, error)) return false;
  return check_names(recipe, scene, error);
}

void recipe_free(Recipe *recipe) { arena_free(&recipe->arena); }

/* Drawing */

/* A range's ends and its step may be counts, sizes or times. */
static bool read_amount(const cJSON *range, const char *key, double *amount, Error *error) {
  Range any = {.min = -MAX_DRAWN_NUMBER, .max = MAX_DRAWN_NUMBER, .unit = UNIT_BYTES};
  if (json_number(range, key, any, amount, error)) return true;
  any.unit = UNIT_NS;
  return json_number(range, key, any, amount, error);
}

static bool draw_from_range(const cJSON *range, uint64_t *random, double *number, Error *error) {
  if (!json_known_keys(range, WORDS("min", "max", "step"), error)) return false;
  if (!json_require(range, "min", error) || !json_require(range, "max", error)) return false;
  double min = 0;
  double max = 0;
  double step = 1;
  if (!read_amount(range, "min", &min, error)) return false;
  if (!read_amount(range, "max", &max, error)) return false;
  if (!read_amount(range, "step", &step, error)) return false;
  if (max < min) return fail(error, "max: must be at least min");
  if (step <= 0) return fail(error, "step: must be more than 0");

  /* In binary, 0.3 / 0.1 falls just short of 3, which would lose the last step. */
  const double rounding = 1e-9;
  double steps = floor((max - min) / step + rounding);
  if (steps >= UINT32_MAX) return fail(error, "step: is too small for this range");
  *number = min + step * random_below(random, (uint32_t)steps + 1);
  return true;
}

/* An object that is not a range is a machine. It becomes text, as it would be after --set. */
static cJSON *object_as_text(const cJSON *object) {
  char *text = cJSON_PrintUnformatted(object);
  cJSON *value = cJSON_CreateString(text);
  cJSON_free(text);
  return value;
}

static cJSON *draw_value(const cJSON *source, uint64_t *random, Error *error) {
  if (cJSON_IsArray(source)) {
    int count = cJSON_GetArraySize(source);
    if (count == 0) {
      error_set(error, "the list has nothing to draw from");
      return NULL;
    }
    int index = (int)random_below(random, (uint32_t)count);
    return draw_value(cJSON_GetArrayItem(source, index), random, error);
  }
  if (!cJSON_IsObject(source)) return cJSON_Duplicate(source, false);
  if (!cJSON_HasObjectItem(source, "min") && !cJSON_HasObjectItem(source, "max"))
    return object_as_text(source);
  double number;
  return draw_from_range(source, random, &number, error) ? cJSON_CreateNumber(number) : NULL;
}

/* Adds to `drawn`, which the scope holds. A name whose template gives nothing is not drawn. */
static bool draw_all(const Definitions *definitions, const Scope *scope, cJSON *drawn,
                     uint64_t *random, Error *error) {
  for (int i = 0; i < definitions->count; i++) {
    const Definition *definition = &definitions->items[i];
    if (cJSON_HasObjectItem(drawn, definition->name)) continue;
    cJSON *source;
    if (!template_to_json(definition->template, scope, &source, error)) return false;
    if (!source) continue;
    cJSON *value = draw_value(source, random, error);
    cJSON_Delete(source);
    FilePlace place = {.outer = definitions->place, .key = definition->name};
    if (!value) return fail_at_place(&place, error);
    json_set(drawn, definition->name, value);
  }
  return true;
}

cJSON *recipe_draw(const Recipe *recipe, const cJSON *fixed, uint64_t *random, Error *error) {
  cJSON *lets = cJSON_CreateObject();
  cJSON *settings = cJSON_Duplicate(fixed, true);
  Scope of_lets = {.names = lets};
  Scope of_knobs = {.names = settings, .outer = &of_lets};
  bool ok = draw_all(&recipe->lets, &of_lets, lets, random, error) &&
            draw_all(&recipe->knobs, &of_knobs, settings, random, error);
  cJSON_Delete(lets);
  if (ok) return settings;
  cJSON_Delete(settings);
  return NULL;
}

/* Keeping */

static bool test_conditions(const cJSON *conditions, bool *all_hold, Error *error) {
  if (cJSON_IsNumber(conditions)) {
    if (conditions->valuedouble == 0) *all_hold = false;
    return true;
  }
  if (!cJSON_IsArray(conditions)) {
    error_set(error, "each condition must be one {expression}, in braces");
    return fail_at_place(&keep_place, error);
  }
  const cJSON *condition;
  cJSON_ArrayForEach (condition, conditions)
    if (!test_conditions(condition, all_hold, error)) return false;
  return true;
}

bool recipe_keeps(const Recipe *recipe, const Scene *scene, bool *keeps, Error *error) {
  *keeps = true;
  SceneScope storage;
  const Scope *scope = scene_scope(scene, scene->results, scene->selected, &storage);
  cJSON *conditions;
  if (!template_to_json(recipe->keep, scope, &conditions, error)) return false;
  if (!conditions) return true;
  bool ok = test_conditions(conditions, keeps, error);
  cJSON_Delete(conditions);
  return ok;
}
