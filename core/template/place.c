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

void place_warn_of_unknown_keys(const FilePlace *place, const cJSON *object,
                                const char *const *keys, Warnings *warnings) {
  const cJSON *member;
  cJSON_ArrayForEach (member, object) {
    if (find_word(keys, member->string) >= 0) continue;
    Text known = {0};
    text_add_words(&known, keys);
    place_warn(place, warnings, "\"%.40s\" does nothing here: use %s", member->string, known.data);
    free(known.data);
  }
}
