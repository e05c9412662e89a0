#include "core/scene/script.h"

#include "core/util/data.h"
#include <string.h>

static const FilePlace *top_place(Script *script, const char *key) {
  return template_place(NULL, key, 0, &script->arena);
}

static bool parse_fields(Script *script, const cJSON *json, Error *error) {
  /* A variant's own "let" can use the knobs as it sets them, and the working's "line" is said at
   * every step, so these are filled later. */
  const struct {
    const char *key;
    const Template **template;
    const char *kept;
  } fields[] = {
      {"variants", &script->variants, .kept = "let"},
      {"references", &script->references, .kept = "let"},
      {"title", &script->title},
      {"given", &script->given},
      {"question", &script->question},
      {"answer", &script->answer},
      {"answer_value", &script->answer_value},
      {"answer_unit", &script->answer_unit},
      {"tolerance", &script->tolerance},
      {"working", &script->working, .kept = "line"},
      {"views", &script->views},
  };
  for (size_t i = 0; i < COUNT(fields); i++) {
    TemplateOptions options = {.kept = fields[i].kept, .place = top_place(script, fields[i].key)};
    const cJSON *field = cJSON_GetObjectItem(json, fields[i].key);
    if (!template_parse(field, options, &script->arena, fields[i].template, error)) return false;
  }
  return true;
}

static bool parse_definitions(Script *script, const cJSON *json, const char *key,
                              Definitions *definitions, Error *error) {
  return definitions_parse(cJSON_GetObjectItem(json, key), top_place(script, key), &script->arena,
                           definitions, error);
}

/* The shared captions have one for every event, so they also say which events there are. A scene's
 * caption for a misspelt one would just never be shown. */
static bool parse_captions(Script *script, const cJSON *own_captions, Error *error) {
  script->shared_captions = data_load("", "captions");
  size_t count = (size_t)cJSON_GetArraySize(script->shared_captions);
  script->captions = arena_allocate(&script->arena, count, sizeof *script->captions);
  const char **events = arena_allocate(&script->arena, count + 1, sizeof *events);
  const FilePlace *place = top_place(script, "captions");

  const cJSON *shared;
  cJSON_ArrayForEach (shared, script->shared_captions) {
    const char *event = shared->string;
    const cJSON *own = cJSON_GetObjectItem(own_captions, event);
    Caption caption = {.event = event, .own = own != NULL};
    TemplateOptions options = {.place = template_place(place, event, 0, &script->arena)};
    if (!template_parse(own ? own : shared, options, &script->arena, &caption.template, error))
      return false;
    events[script->caption_count] = event;
    script->captions[script->caption_count] = caption;
    script->caption_count++;
  }
  if (!json_known_keys(own_captions, events, error)) return fail_at_place(place, error);
  return true;
}

Script *script_parse(const cJSON *json, Error *error) {
  Script *script = allocate(1, sizeof *script);
  if (parse_fields(script, json, error) &&
      parse_definitions(script, json, "let", &script->lets, error) &&
      parse_definitions(script, json, "values", &script->values, error) &&
      parse_captions(script, cJSON_GetObjectItem(json, "captions"), error))
    return script;
  script_free(script);
  return NULL;
}

void script_free(Script *script) {
  if (!script) return;
  arena_free(&script->arena);
  cJSON_Delete(script->shared_captions);
  free(script);
}

const Caption *script_caption(const Script *script, const char *event) {
  for (int i = 0; i < script->caption_count; i++)
    if (strcmp(script->captions[i].event, event) == 0) return &script->captions[i];
  return NULL;
}
