/* Building JSON. */
#include "core/util/json.h"

#include <math.h>
#include <string.h>

size_t json_size_bytes(const cJSON *json) {
  enum { PUNCTUATION_BYTES = 8 };
  if (!json) return 0;
  size_t bytes = PUNCTUATION_BYTES;
  if (json->string) bytes += strlen(json->string);
  if (json->valuestring) bytes += strlen(json->valuestring);
  const cJSON *member;
  cJSON_ArrayForEach (member, json) bytes += json_size_bytes(member);
  return bytes;
}

cJSON *json_append_object(cJSON *array) {
  cJSON *object = cJSON_CreateObject();
  cJSON_AddItemToArray(array, object);
  return object;
}

void json_add_finite(cJSON *object, const char *key, double value) {
  if (isfinite(value))
    cJSON_AddNumberToObject(object, key, value);
  else
    cJSON_AddNullToObject(object, key);
}

void json_add_text(cJSON *object, const char *key, Text *text) {
  char *string = text_take(text);
  cJSON_AddStringToObject(object, key, string);
  free(string);
}

void json_set(cJSON *object, const char *key, cJSON *item) {
  cJSON_DeleteItemFromObject(object, key);
  cJSON_AddItemToObject(object, key, item);
}

void json_merge(cJSON *object, const cJSON *patch) {
  if (!cJSON_IsObject(patch)) return;
  const cJSON *field;
  cJSON_ArrayForEach (field, patch) {
    cJSON *old = cJSON_GetObjectItem(object, field->string);
    if (cJSON_IsNull(field))
      cJSON_DeleteItemFromObject(object, field->string);
    else if (cJSON_IsObject(field) && cJSON_IsObject(old))
      json_merge(old, field);
    else
      json_set(object, field->string, cJSON_Duplicate(field, true));
  }
}

void json_put(cJSON *object, const Member *members) {
  for (const Member *member = members; member->key; member++) {
    cJSON *item =
        member->text ? cJSON_CreateString(member->text) : cJSON_CreateNumber(member->number);
    cJSON_AddItemToObjectCS(object, member->key, item);
  }
}
