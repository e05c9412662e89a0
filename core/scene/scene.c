#include "core/scene/scene.h"

#include "core/describe/describe.h"
#include "core/formats/scenario_file.h"
#include "core/scene/knobs.h"
#include "core/template/template.h"
#include "core/util/data.h"
#include <string.h>

enum { SCENARIO_VERSION = 1, MAX_DEFINITIONS = 200 };

cJSON *scene_built_in(const char *name, Error *error) {
  cJSON *json = data_load("scenes/", name);
  if (json) return json;
  Text names = data_list("scenes/");
  error_set(error, "there is no scene \"%.40s\". The scenes are %s", name, names.data);
  free(names.data);
  return NULL;
}

cJSON *scene_parse(const char *text, size_t length, Error *error) {
  cJSON *json = json_parse(text, length, error);
  if (!json || json_check_format(json, "switchlab-scenario", SCENARIO_VERSION, error)) return json;
  cJSON_Delete(json);
  return NULL;
}

/* Adds each member of `templates` to `names` in turn, so that later ones can use earlier ones. */
static bool define(const cJSON *templates, cJSON *names, const Scope *outer, Error *error) {
  if (templates && (!cJSON_IsObject(templates) || cJSON_GetArraySize(templates) > MAX_DEFINITIONS))
    return fail(error, "must be an object of at most %d members", MAX_DEFINITIONS);
  size_t size_bytes = 0;
  const cJSON *template;
  cJSON_ArrayForEach (template, templates) {
    cJSON *value;
    if (!template_fill(template, &(Scope){names, outer}, NULL, &value, error))
      return fail_in(error, "%.40s", template->string);
    if (value) json_set(names, template->string, value);
    if ((size_bytes += json_size_bytes(value)) > TEMPLATE_MAX_FILLED_BYTES)
      return fail(error, "fills in more than 1 MiB of text");
  }
  return true;
}

static bool same_values(const cJSON *a, const cJSON *b) {
  for (a = a->child, b = b->child; a && b; a = a->next, b = b->next)
    if (a->valuestring ? !b->valuestring || strcmp(a->valuestring, b->valuestring) != 0
                       : a->valuedouble != b->valuedouble)
      return false;
  return true;
}

static int run_count(const Scene *scene) { return scene->count + scene->references; }

static bool read_variant(Scene *scene, const cJSON *json, bool drawn, RunOptions options,
                         Error *error) {
  const char *key = drawn ? "variants" : "references";
  if (run_count(scene) == MAX_VARIANTS)
    return fail(error, "%s: at most %d in all", key, MAX_VARIANTS);
  if (!json_known_keys(json, WORDS("name", "label", "set", "let"), error))
    return fail_in(error, "%s", key);
  const cJSON *set = cJSON_GetObjectItem(json, "set");
  if (set && !cJSON_IsObject(set)) return fail(error, "%s: set: must be an object", key);
  Variant *variant = &scene->variants[run_count(scene)];
  options.seekable &= drawn;
  cJSON *settings = cJSON_Duplicate(scene->knobs, true);
  json_merge(settings, set);
  variant->names = knobs_read(cJSON_GetObjectItem(scene->json, "knobs"), settings, error);
  cJSON_Delete(settings);
  if (!variant->names) return fail_in(error, "%s", key);
  if (drawn && scene->selected < 0 && same_values(variant->names, scene->knobs))
    scene->selected = scene->count;
  ++*(drawn ? &scene->count : &scene->references);

  PUT(cJSON_AddObjectToObject(variant->names, "variant"),
      {"name", .text = json_text(json, "name", "")},
      {"label", .text = json_text(json, "label", "")});
  if (!define(cJSON_GetObjectItem(json, "let"), variant->names, NULL, error) ||
      !define(cJSON_GetObjectItem(scene->json, "let"), variant->names, NULL, error))
    return fail_in(error, "let");
  variant->scenario = scenario_read(scene->json, &(Scope){variant->names}, scene->machine, error);
  if (!variant->scenario || !scenario_count_lines(variant->scenario, &scene->lines, error))
    return false;
  variant->run = run_new(variant->scenario, options);
  return true;
}

static bool read_variants(Scene *scene, bool drawn, RunOptions options, Error *error) {
  const char *key = drawn ? "variants" : "references";
  cJSON *list;
  if (!template_fill(cJSON_GetObjectItem(scene->json, key), &(Scope){scene->knobs}, "let", &list,
                     error))
    return fail_in(error, "%s", key);
  bool ok = !list || cJSON_IsArray(list) || fail(error, "%s: must be a list", key);
  for (const cJSON *item = list ? list->child : NULL; ok && item; item = item->next)
    ok = read_variant(scene, item, drawn, options, error);
  cJSON_Delete(list);
  return ok && (scene->count || read_variant(scene, NULL, true, options, error));
}

/* The knob is a preset's name, an object, or an object as text. */
static bool read_machine(Scene *scene, const cJSON *setting, Error *error) {
  const char *text = cJSON_GetStringValue(setting);
  if (!setting || cJSON_IsNull(setting) || (text && find_word(WORDS("", "default"), text) >= 0))
    return true;
  scene->machine = text && strchr(text, '{') ? json_parse(text, strlen(text), error)
                                             : cJSON_Duplicate(setting, true);
  return scene->machine || fail_in(error, "machine");
}

/* A misspelt event would otherwise just never be captioned. */
static bool check_captions(const cJSON *captions, Error *error) {
  if (!captions) return true;
  cJSON *shared = data_load("", "captions");
  const char **events = allocate((size_t)cJSON_GetArraySize(shared) + 1, sizeof *events),
             **next = events;
  for (const cJSON *event = shared->child; event; event = event->next) *next++ = event->string;
  bool ok = json_known_keys(captions, events, error) || fail_in(error, "captions");
  free(events);
  cJSON_Delete(shared);
  return ok;
}

static bool read_scene(Scene *scene, const cJSON *settings, RunOptions options, Error *error) {
  int sync;
  if (!json_known_keys(scene->json,
                       WORDS("$schema", "format", "version", "name", "title", "knobs", "let",
                             "variants", "cores", "machine", "override", "kernel", "tasks",
                             "traces", "steal", "interrupts", "arrivals", "duration", "switches",
                             "batch", "grains", "sync", "values", "views", "charts", "captions",
                             "question", "answer", "answer_value", "references", "interval"),
                       error) ||
      !json_choice(scene->json, "sync", WORDS("time", "step"), &sync, error) ||
      !check_captions(cJSON_GetObjectItem(scene->json, "captions"), error) ||
      !(scene->knobs = knobs_read(cJSON_GetObjectItem(scene->json, "knobs"), settings, error)) ||
      !read_machine(scene, cJSON_GetObjectItem(settings, "machine"), error))
    return false;
  return read_variants(scene, true, options, error) &&
         read_variants(scene, false, options, error) &&
         (scene->selected >= 0 || fail(error, "variants: one must leave the knobs as they are"));
}

/* Most parts are filled in again for every frame, and "values" for every caption too. */
static bool check_parts(const cJSON *json, Error *error) {
  const size_t limits[] = {64 * KIB, 16 * KIB, 8 * MIB, FILE_MAX_BYTES};
  const cJSON *part;
  cJSON_ArrayForEach (part, json) {
    size_t limit = limits[1 + find_word(WORDS("values", "tasks", "traces"), part->string)];
    if (json_size_bytes(part) > limit)
      return fail(error, "%.40s: larger than the limit of %s", part->string,
                  format_bytes((double)limit).text);
  }
  return true;
}

Scene *scene_new(const cJSON *json, const cJSON *settings, RunOptions options, Error *error) {
  if (!check_parts(json, error)) return NULL;
  Scene *scene = allocate(1, sizeof *scene);
  scene->json = cJSON_Duplicate(json, true);
  scene->selected = -1;
  scene->results = cJSON_CreateArray();
  scene->reference_results = cJSON_CreateArray();
  if (read_scene(scene, settings, options, error)) return scene;
  scene_free(scene);
  return NULL;
}

void scene_free(Scene *scene) {
  if (!scene) return;
  for (Variant *variant = scene->variants; variant < scene->variants + run_count(scene);
       variant++) {
    run_free(variant->run);
    scenario_free(variant->scenario);
    cJSON_Delete(variant->names);
  }
  cJSON *owned[] = {
      scene->json,    scene->knobs, scene->machine, scene->results, scene->reference_results,
      scene->captions};
  for (size_t i = 0; i < COUNT(owned); i++) cJSON_Delete(owned[i]);
  free(scene);
}

cJSON *scene_state(const Scene *scene, int index, size_t max_tasks, Error *error) {
  const Variant *variant = &scene->variants[index];
  cJSON *state = describe_state(variant->run, max_tasks);
  json_merge(state, cJSON_GetObjectItem(variant->names, "variant"));
  if (define(cJSON_GetObjectItem(scene->json, "values"), state, &(Scope){variant->names}, error))
    return state;
  error_prefix(error, "values");
  cJSON_Delete(state);
  return NULL;
}

static int runs_done(const Scene *scene) {
  return cJSON_GetArraySize(scene->results) + cJSON_GetArraySize(scene->reference_results);
}

bool scene_advance(Scene *scene, uint64_t budget, Error *error) {
  if (scene->done) return true;
  int index = runs_done(scene);
  Run *run = scene->variants[index].run;
  if (!run_advance(run, budget, error)) return false;
  if (!run->done) return true;
  cJSON *state = scene_state(scene, index, SHOWN_TASKS, error);
  cJSON_AddItemToArray(index < scene->count ? scene->results : scene->reference_results, state);
  scene->done = runs_done(scene) == run_count(scene);
  return state;
}

double scene_progress(const Scene *scene) {
  int index = runs_done(scene);
  if (scene->done) return 1;
  return (index + run_progress(scene->variants[index].run)) / run_count(scene);
}

const Scope *scene_scope(const Scene *scene, const cJSON *states, int variant, SceneScope *scope) {
  const cJSON *result = cJSON_GetArrayItem(scene->results, variant);
  *scope = (SceneScope){
      .state = {cJSON_GetArrayItem(states, variant), &scope->knobs},
      .knobs = {scene->variants[variant].names, &scope->variants},
      .variants = {states, &scope->references},
      .references = {scene->reference_results, &scope->final},
      .final = {&scope->holder},
      .result = {.type = cJSON_Object, .string = "final", .child = result->child},
      .holder = {.type = cJSON_Object, .child = &scope->result},
  };
  return &scope->state;
}

cJSON *scene_report(const Scene *scene, Error *error) {
  SceneScope storage;
  const Scope *scope = scene_scope(scene, scene->results, scene->selected, &storage);
  cJSON *report = cJSON_Duplicate(scope->names, true), *answer = NULL;
  cJSON_AddItemToObject(report, "knobs", cJSON_Duplicate(scene->knobs, true));
  const char *failed = NULL;
  for (const char *const *key = WORDS("title", "question", "answer"); *key; key++) {
    Text text = {0};
    if (!failed && !template_text(cJSON_GetObjectItem(scene->json, *key), scope, " ", &text, error))
      failed = *key;
    json_add_text(report, *key, &text);
  }
  if (!failed &&
      !template_fill(cJSON_GetObjectItem(scene->json, "answer_value"), scope, NULL, &answer, error))
    failed = "answer_value";
  cJSON_AddItemToObject(report, "answer_value", answer ? answer : cJSON_CreateNull());
  if (!failed) return report;
  error_prefix(error, "%s", failed);
  cJSON_Delete(report);
  return NULL;
}
