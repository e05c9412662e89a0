/* Where a scene's JSON comes from, and what may stand at its top level. */
#include "core/scene/scene.h"

#include "core/formats/file_kind.h"
#include "core/formats/scenario_file.h"
#include "core/util/data.h"
#include <strings.h>

enum { SCENARIO_VERSION = 1 };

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
  if (json && json_check_format(json, "switchlab-scenario", SCENARIO_VERSION, error)) return json;
  cJSON_Delete(json);
  file_name_mistake(text, length, FILE_SCENARIO, error);
  return NULL;
}

/* Most fields are filled in again for every frame, and "values" for every caption too. */
static size_t size_limit_bytes(const char *key) {
  if (strcasecmp(key, "values") == 0) return 16 * KIB;
  if (strcasecmp(key, "tasks") == 0) return 8 * MIB;
  if (strcasecmp(key, "traces") == 0) return FILE_MAX_BYTES;
  return 64 * KIB;
}

bool scene_check_fields(const cJSON *json, Error *error) {
  const cJSON *field;
  cJSON_ArrayForEach (field, json) {
    size_t limit_bytes = size_limit_bytes(field->string);
    if (json_size_bytes(field) > limit_bytes)
      return fail(error, "%.40s: larger than the limit of %s", field->string,
                  format_bytes((double)limit_bytes).text);
  }
  return json_known_keys(json,
                         WORDS("$schema", "format", "version", "name", "title",
                               SCENARIO_MACHINE_FIELDS, SCENARIO_RUN_FIELDS, "seed", "traces",
                               "knobs", "let", "variants", "references", "sync", "values", "views",
                               "charts", "captions", "given", "question", "answer", "answer_value",
                               "answer_unit", "tolerance", "working", "problems"),
                         error);
}
