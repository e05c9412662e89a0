#include "core/scene/knobs.h"

#include "core/scene/condition.h"
#include "core/scene/knob.h"
#include "core/scene/knob_table.h"
#include "core/util/data.h"
#include <string.h>

/* A knob is also an attribute of the figure element, and a key in the page's address. So
 * data/reserved.json lists the names that already mean something there: attributes that choose what
 * a figure runs and how it is displayed, the address's own keys, and HTML's attributes. */
static bool is_reserved(const char *name) {
  cJSON *reserved = data_load("", "reserved");
  bool found = false;
  const cJSON *list;
  cJSON_ArrayForEach (list, reserved) {
    const cJSON *word;
    cJSON_ArrayForEach (word, list)
      if (strcmp(word->valuestring, name) == 0) found = true;
  }
  cJSON_Delete(reserved);
  return found;
}

static bool is_first_of_its_name(const cJSON *knobs, const cJSON *knob) {
  for (const cJSON *earlier = knobs->child; earlier != knob; earlier = earlier->next)
    if (strcmp(json_text(earlier, "name", ""), json_text(knob, "name", "")) == 0) return false;
  return true;
}

static bool check_name_and_fields(const cJSON *knobs, const cJSON *knob, Error *error) {
  const char *name = json_text(knob, "name", "");
  bool well_spelt = *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-")];
  if (!well_spelt || !is_first_of_its_name(knobs, knob))
    return fail(error, "name: must be unique, in lower-case letters, digits and hyphens");
  if (is_reserved(name)) return fail(error, "name: \"%s\" is reserved", name);
  return json_known_keys(knob,
                         WORDS("name", "label", "default", "choices", "text", "min", "max", "unit",
                               "step", "log", "columns", "rows", "folded", "hardware", "if",
                               "doubles"),
                         error);
}

bool knobs_check(const cJSON *knobs, Warnings *warnings, Error *error) {
  if (knobs && (!cJSON_IsArray(knobs) || cJSON_GetArraySize(knobs) > MAX_KNOBS))
    return fail(error, "knobs: must be a list of at most %d", MAX_KNOBS);
  int index = 0;
  const cJSON *knob;
  cJSON_ArrayForEach (knob, knobs) {
    if (!check_name_and_fields(knobs, knob, error)) return fail_in(error, "knobs[%d]", index);
    const char *name = json_text(knob, "name", "");
    FilePlace place = {.outer = &(FilePlace){.key = "knobs"}, .key = name};
    if (!knob_check(knob, &place, warnings, error)) return fail_in(error, "%s", name);
    index++;
  }
  return true;
}

bool knobs_check_keys(const cJSON *knobs, const cJSON *settings, Error *error) {
  enum { KNOBS_OF_EVERY_SCENE = 2 };
  const char *names[MAX_KNOBS + KNOBS_OF_EVERY_SCENE + 1] = {0};
  int count = 0;
  const cJSON *knob;
  cJSON_ArrayForEach (knob, knobs) {
    names[count] = json_text(knob, "name", "");
    count++;
  }
  names[count] = "seed";
  names[count + 1] = "machine";
  return json_known_keys(settings, names, error);
}

static bool add_value(cJSON *values, const cJSON *json, const cJSON *settings, Error *error) {
  Knob knob = knob_from(json);
  const cJSON *setting = cJSON_GetObjectItem(settings, knob.name);
  if (!setting) setting = cJSON_GetObjectItem(json, "default");
  if (!setting) return fail(error, "%s: needs a \"default\"", knob.name);
  cJSON *value = knob_value(&knob, setting, error);
  if (!value) return fail_in(error, "%s", knob.name);
  cJSON_AddItemToObject(values, knob.name, value);
  return true;
}

static bool add_values(cJSON *values, const cJSON *scene, const cJSON *settings, Error *error) {
  const cJSON *knobs = cJSON_GetObjectItem(scene, "knobs");
  const cJSON *knob;
  cJSON_ArrayForEach (knob, knobs)
    if (!add_value(values, knob, settings, error)) return false;
  if (!knobs_check_keys(knobs, settings, error)) return fail_in(error, "knobs");
  int seed = 1;
  if (!json_int(scene, "seed", 0, INT32_MAX, &seed, error)) return false;
  if (!json_int(settings, "seed", 0, INT32_MAX, &seed, error)) return false;
  cJSON_AddNumberToObject(values, "seed", seed);
  return true;
}

cJSON *knobs_read(const cJSON *scene, const cJSON *settings, Error *error) {
  cJSON *values = cJSON_CreateObject();
  if (add_values(values, scene, settings, error)) return values;
  cJSON_Delete(values);
  return NULL;
}

void knobs_unfold_tables(const cJSON *knobs, cJSON *values) {
  const cJSON *json;
  cJSON_ArrayForEach (json, knobs) {
    Knob knob = knob_from(json);
    if (!knob.table) continue;
    Error already_reported;
    const char *text = json_text(values, knob.name, "");
    json_set(values, knob.name, knob_table_rows(json, text, &already_reported));
  }
}

static void describe_knob(cJSON *described, const Knob *knob, const cJSON *value) {
  static const char *const kind_names[] = {[KNOB_NUMBER] = "number",
                                           [KNOB_CHOICE] = "choice",
                                           [KNOB_TEXT] = "text",
                                           [KNOB_TABLE] = "table"};
  PUT(described, {"name", .text = knob->name}, {"label", .text = knob->label},
      {"kind", .text = kind_names[knob->kind]}, {"unit", .text = unit_names[knob->range.unit]});
  cJSON_AddItemToObject(described, "value", cJSON_Duplicate(value, false));
  cJSON_AddItemToObject(described, "stops", knob_stops(knob, value));
  cJSON_AddBoolToObject(described, "log", knob->log);
  cJSON_AddBoolToObject(described, "folded", knob->folded);
  cJSON_AddBoolToObject(described, "hardware", knob->hardware);
}

cJSON *knobs_describe(const cJSON *knobs, const cJSON *values) {
  cJSON *list = cJSON_CreateArray();
  const cJSON *json;
  cJSON_ArrayForEach (json, knobs) {
    Knob knob = knob_from(json);
    const cJSON *value = cJSON_GetObjectItem(values, knob.name);
    cJSON *described = json_append_object(list);
    describe_knob(described, &knob, value);
    cJSON_AddBoolToObject(described, "shown", condition_holds(json, values));
    if (knob.table)
      cJSON_AddItemToObject(described, "table",
                            knob_table_describe(json, value->valuestring, values));
  }
  return list;
}
