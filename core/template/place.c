#include "core/template/place.h"

#include <stdarg.h>
#include <stdio.h>

void place_prefix(const FilePlace *place, Error *error) {
  for (; place; place = place->outer) {
    if (place->key)
      error_prefix(error, "%.40s", place->key);
    else
      error_prefix(error, "[%d]", place->index);
  }
}

void place_warn(const FilePlace *place, Warnings *warnings, const char *format, ...) {
  Error warning;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(warning.message, sizeof warning.message, format, arguments);
  va_end(arguments);
  place_prefix(place, &warning);
  warnings_add(warnings, "%s", warning.message);
}

void place_warn_of_unknown_key(const FilePlace *place, const char *key, const char *const *keys,
                               Warnings *warnings) {
  Text known = {0};
  text_add_words(&known, keys);
  place_warn(place, warnings, "\"%.40s\" does nothing here: use %s", key, known.data);
  free(known.data);
}

void place_warn_of_unknown_keys(const FilePlace *place, const cJSON *object,
                                const char *const *keys, Warnings *warnings) {
  if (!cJSON_IsObject(object)) return;
  const cJSON *member;
  cJSON_ArrayForEach (member, object)
    if (find_word(keys, member->string) < 0)
      place_warn_of_unknown_key(place, member->string, keys, warnings);
}

void place_warn_unless(const FilePlace *place, const cJSON *object, const char *const *keys,
                       JsonType type, Warnings *warnings) {
  static const struct {
    cJSON_bool (*holds)(const cJSON *);
    const char *name;
  } types[] = {
      [JSON_FLAG] = {cJSON_IsBool, "true or false"}, [JSON_NUMBER] = {cJSON_IsNumber, "a number"},
      [JSON_TEXT] = {cJSON_IsString, "text"},        [JSON_LIST] = {cJSON_IsArray, "a list"},
      [JSON_OBJECT] = {cJSON_IsObject, "an object"},
  };
  for (; *keys; keys++) {
    const cJSON *member = cJSON_GetObjectItem(object, *keys);
    if (member && !types[type].holds(member))
      place_warn(place, warnings, "\"%s\" does nothing unless it is %s", *keys, types[type].name);
  }
}
