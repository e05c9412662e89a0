#include "core/util/json.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

static const char *skip_blanks(const char *at, const char *end) {
  while (at < end && isspace((unsigned char)*at)) at++;
  return at;
}

/* The first line that opens an object, unless what stands above it is JSON too. */
static const char *find_object(const char *text, const char *end) {
  char before = '\0';
  bool line_start = true;
  for (const char *at = text; at < end; at++) {
    if (*at == '{' && line_start) return before == '[' || before == ',' ? NULL : at;
    if (*at == '\n' || *at == '\r') line_start = true;
    if (isspace((unsigned char)*at)) continue;
    line_start = false;
    before = *at;
  }
  return NULL;
}

/* Checked before parsing: cJSON recurses on what may be a small stack, spends 64 bytes on a value,
 * and finds a member by looking at each. */
static bool check_extent(const char *at, const char *end, Error *error) {
  int depth = 0, values = 0, members[JSON_MAX_DEPTH + 1] = {0};
  for (bool quoted = false; at < end; at++) {
    if (*at == '"') quoted = !quoted;
    if (quoted && *at == '\\' && at + 1 < end) at++;
    if (quoted) continue;
    bool opens = *at == '{' || *at == '[';
    if (opens && ++depth > JSON_MAX_DEPTH)
      return fail(error, "nested more than %d deep", JSON_MAX_DEPTH);
    if (opens) members[depth] = 0;
    if ((*at == '}' || *at == ']') && --depth == 0) break;
    if ((opens || *at == ',') && ++values > JSON_MAX_VALUES)
      return fail(error, "more than %s values", format_number(JSON_MAX_VALUES).text);
    if (*at == ':' && ++members[depth] > JSON_MAX_MEMBERS)
      return fail(error, "an object has more than %s members",
                  format_number(JSON_MAX_MEMBERS).text);
  }
  return true;
}

static bool fail_at(const char *text, const char *at, const char *what, Error *error) {
  int line = 1;
  const char *line_start = text;
  for (const char *c = text; c < at; c++)
    if (*c == '\n') line++, line_start = c + 1;
  return fail(error, "%s at line %d, column %d", what, line, (int)(at - line_start) + 1);
}

/* cJSON stops at the closing bracket after a stray comma, or one byte past it. */
static bool fail_to_parse(const char *text, const char *stop, const char *end, Error *error) {
  for (const char *close = stop; close >= stop - 1 && close > text; close--) {
    const char *comma = close - 1;
    while (comma > text && isspace((unsigned char)*comma)) comma--;
    if (close < end && (*close == '}' || *close == ']') && *comma == ',')
      return fail_at(text, comma, "invalid JSON: nothing follows the comma", error);
  }
  for (const char *const *word = WORDS("nan", "inf", "-inf"); *word; word++)
    if ((size_t)(end - stop) >= strlen(*word) && strncasecmp(stop, *word, strlen(*word)) == 0)
      return fail_at(text, stop, "invalid JSON: NaN or Infinity in place of a number", error);
  bool cut_short = !memchr(stop, '}', (size_t)(end - stop));
  return fail_at(text, stop, cut_short ? "the JSON is cut short" : "invalid JSON", error);
}

static bool parse(const char *text, size_t length, cJSON **root, Error *error) {
  const char *end = text + length, *stop;
  if (length > FILE_MAX_BYTES)
    return fail(error, "larger than the limit of %s", format_bytes(FILE_MAX_BYTES).text);
  if (length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0) text += 3;
  if (skip_blanks(text, end) == end) return fail(error, "the file is empty");
  if (memchr(text, '\0', (size_t)(end - text)))
    return fail(error, "not UTF-8 text (binary, or saved as UTF-16)");
  const char *start = find_object(text, end);
  if (!start) return fail(error, "not a JSON object: it should start with {");
  if (!check_extent(start, end, error)) return false;
  *root = cJSON_ParseWithLengthOpts(start, (size_t)(end - start), &stop, false);
  if (!*root) return fail_to_parse(text, stop, end, error);
  for (const char *at = stop; at < end; at++)
    if (strchr("{}\"", *at)) return fail_at(text, at, "more JSON follows the object", error);
  return true;
}

cJSON *json_parse(const char *text, size_t length, Error *error) {
  cJSON *root = NULL;
  if (parse(text, length, &root, error)) return root;
  cJSON_Delete(root);
  return NULL;
}

bool json_check_format(const cJSON *root, const char *format, int newest, Error *error) {
  const char *found = json_text(root, "format", NULL);
  if (!found) return fail(error, "not a %s file: it has no \"format\" field", format);
  if (strcasecmp(found, format) != 0)
    return fail(error, "not a %s file: its format is \"%.40s\"", format, found);
  int version = 0;
  if (!json_int(root, "version", 1, INT32_MAX, &version, error)) return false;
  if (version == 0) return fail(error, "version: missing");
  if (version <= newest) return true;
  return fail(error, "format version %d is newer than this Switchlab, which reads up to %d",
              version, newest);
}

bool json_quantity(const cJSON *item, Range range, double *value, Error *error) {
  static const char *const expected[] = {"a number", "a size such as 32 KiB",
                                         "a time such as 4 ms"};
  double number = item->valuedouble;
  if (cJSON_IsString(item)) {
    Unit unit;
    const char *end = read_quantity(item->valuestring, &number, &unit);
    if (!end || end[strspn(end, " ")] || (unit != UNIT_NONE && unit != range.unit))
      return fail(error, "\"%.40s\" is not %s", item->valuestring, expected[range.unit]);
  } else if (!cJSON_IsNumber(item)) {
    return fail(error, "must be %s", expected[range.unit]);
  }
  if (!(number >= range.min && number <= range.max))
    return fail(error, "must be from %s to %s, not %s", format_in(range.min, range.unit).text,
                format_in(range.max, range.unit).text, format_in(number, range.unit).text);
  if (range.whole && number != floor(number))
    return fail(error, "%g is not a whole number", number);
  *value = number;
  return true;
}

bool json_number(const cJSON *object, const char *key, Range range, double *value, Error *error) {
  const cJSON *item = cJSON_GetObjectItem(object, key);
  return !item || json_quantity(item, range, value, error) || fail_in(error, "%s", key);
}

bool json_int(const cJSON *object, const char *key, int min, int max, int *value, Error *error) {
  double number = *value;
  if (!json_number(object, key, (Range){min, max, .whole = true}, &number, error)) return false;
  *value = (int)number;
  return true;
}

bool json_time(const cJSON *object, const char *key, Time *time, Error *error) {
  double ns = in_ns(*time);
  if (!json_number(object, key, (Range){0, MAX_TIME_NS, UNIT_NS}, &ns, error)) return false;
  *time = llround(ns * NS);
  return true;
}

bool json_bool(const cJSON *object, const char *key, bool *value, Error *error) {
  const cJSON *item = cJSON_GetObjectItem(object, key);
  if (!item) return true;
  int word = cJSON_IsBool(item) ? cJSON_IsTrue(item) : -1;
  if (cJSON_IsString(item))
    word = find_word(WORDS("false", "true", "off", "on", "no", "yes", "0", "1"), item->valuestring);
  if (word < 0) return fail(error, "%s: must be true or false", key);
  *value = word % 2;
  return true;
}

bool json_string(const cJSON *object, const char *key, const char **value, Error *error) {
  const cJSON *item = cJSON_GetObjectItem(object, key);
  if (item && !cJSON_IsString(item)) return fail(error, "%s: must be text", key);
  if (item) *value = item->valuestring;
  return true;
}

static bool fail_expecting(const char *const *words, const char *problem, const char *word,
                           Error *error) {
  Text list = {0};
  text_add_words(&list, words);
  error_set(error, "%s \"%.40s\": use %s", problem, word, list.data);
  free(list.data);
  return false;
}

bool json_word(const cJSON *item, const char *const *choices, int *value, Error *error) {
  if (!cJSON_IsString(item)) return fail(error, "must be text");
  *value = find_word(choices, item->valuestring);
  return *value >= 0 || fail_expecting(choices, "cannot be", item->valuestring, error);
}

bool json_choice(const cJSON *object, const char *key, const char *const *choices, int *value,
                 Error *error) {
  const cJSON *item = cJSON_GetObjectItem(object, key);
  return !item || json_word(item, choices, value, error) || fail_in(error, "%s", key);
}

bool json_known_keys(const cJSON *object, const char *const *keys, Error *error) {
  if (object && !cJSON_IsObject(object)) return fail(error, "must be an object");
  const cJSON *item;
  cJSON_ArrayForEach (item, object) {
    if (find_word(keys, item->string) < 0)
      return fail_expecting(keys, "unknown field", item->string, error);
    if (cJSON_GetObjectItem(object, item->string) != item)
      return fail(error, "%s: given twice", item->string);
  }
  return true;
}

const char *json_text(const cJSON *object, const char *key, const char *fallback) {
  const char *text = cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
  return text ? text : fallback;
}

size_t json_size_bytes(const cJSON *json) {
  enum { PUNCTUATION_BYTES = 8 };
  if (!json) return 0;
  size_t bytes = PUNCTUATION_BYTES + (json->string ? strlen(json->string) : 0) +
                 (json->valuestring ? strlen(json->valuestring) : 0);
  for (const cJSON *member = json->child; member; member = member->next)
    bytes += json_size_bytes(member);
  return bytes;
}

double json_value(const cJSON *object, const char *key) {
  return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

cJSON *json_append_object(cJSON *array) {
  cJSON *object = cJSON_CreateObject();
  cJSON_AddItemToArray(array, object);
  return object;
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
  for (; members->key; members++)
    cJSON_AddItemToObjectCS(object, members->key,
                            members->text ? cJSON_CreateString(members->text)
                                          : cJSON_CreateNumber(members->number));
}
