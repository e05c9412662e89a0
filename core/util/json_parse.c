/* From the bytes of a user's file to a cJSON tree. */
#include "core/util/json.h"

#include "core/util/json_syntax.h"
#include <ctype.h>
#include <string.h>

/* People paste a file along with the command that printed it, a title or a code fence. So the
 * object is taken to start at the first { that begins a line. If what stands above that is JSON
 * too, the file is a list of objects or a piece of one, and there is no object to find. */
static const char *find_object(const char *text) {
  char last_printed = '\0';
  bool at_line_start = true;
  for (const char *at = text; *at; at++) {
    if (*at == '{' && at_line_start) {
      bool within_list = last_printed == '[' || last_printed == ',';
      return within_list ? NULL : at;
    }
    if (*at == '\n' || *at == '\r') at_line_start = true;
    if (isspace((unsigned char)*at)) continue;
    at_line_start = false;
    last_printed = *at;
  }
  return NULL;
}

/* cJSON sets no limits that suit us. It recurses on what may be a small stack, spends 64 bytes on
 * each value, and finds a member by looking at every one. So the object is measured first, by
 * counting the brackets, commas and colons outside its strings. */
static bool check_extent(const char *object, Error *error) {
  int depth = 0;
  int values = 0;
  int members[JSON_MAX_DEPTH + 1] = {0}; /* Of the object that is open at each depth. */
  const char *at = object;
  while (*at) {
    switch (*at) {
    case '"': at = json_string_end(at); continue;
    case '{':
    case '[':
      depth++;
      if (depth > JSON_MAX_DEPTH) return fail(error, "nested more than %d deep", JSON_MAX_DEPTH);
      members[depth] = 0;
      values++;
      break;
    case '}':
    case ']':
      depth--;
      if (depth == 0) return true;
      break;
    case ',': values++; break;
    case ':': members[depth]++; break;
    default: break;
    }
    if (values > JSON_MAX_VALUES)
      return fail(error, "more than %s values", format_number(JSON_MAX_VALUES).text);
    if (members[depth] > JSON_MAX_MEMBERS)
      return fail(error, "an object has more than %s members",
                  format_number(JSON_MAX_MEMBERS).text);
    at++;
  }
  return true;
}

static cJSON *parse_string(const char *text, Error *error) {
  const char *object = find_object(text);
  if (!object) {
    json_explain_no_object(text, error);
    return NULL;
  }
  if (!check_extent(object, error)) return NULL;

  const char *stop;
  cJSON *root = cJSON_ParseWithOpts(object, &stop, false);
  if (!root) {
    json_explain_syntax(text, object, stop, error);
    return NULL;
  }
  /* A prompt or a code fence may follow the object, but not what looks like more of the file. */
  const char *surplus = strpbrk(stop, "{}\"");
  if (surplus) {
    json_explain_surplus(text, stop, surplus, error);
    cJSON_Delete(root);
    return NULL;
  }
  return root;
}

static bool check_bytes(const char *bytes, size_t length, Error *error) {
  if (length > FILE_MAX_BYTES)
    return fail(error, "larger than the limit of %s", format_bytes(FILE_MAX_BYTES).text);
  if (length > 0 && memchr(bytes, '\0', length))
    return fail(error, "not UTF-8 text (binary, or saved as UTF-16)");
  return true;
}

cJSON *json_parse(const char *bytes, size_t length, Error *error) {
  if (!check_bytes(bytes, length, error)) return NULL;
  char *copy = allocate(length + 1, 1); /* The bytes need not end with a NUL. */
  if (length > 0) memcpy(copy, bytes, length);
  size_t byte_order_mark = prefix_length(copy, WORDS("\ufeff"));
  cJSON *root = parse_string(copy + byte_order_mark, error);
  free(copy);
  return root;
}
