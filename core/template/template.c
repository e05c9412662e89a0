#include "core/template/template.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_TEXT_BYTES = 64 * KIB };

/* "{n:#miss}" gives "1 miss" or "2 misses"; "{n:#entry}" gives "2 entries". */
static void add_counted(Text *text, double count, const char *noun, int length) {
  char last = length ? noun[length - 1] : ' ';
  const char *ending = last == 'y' ? "ies" : last == 's' || last == 'h' ? "es" : "s";
  text_add(text, "%s %.*s%s", format_number(count).text, length - (count != 1 && last == 'y'), noun,
           count == 1 ? "" : ending);
}

static bool add_value(Text *text, Value value, const char *format, int length, Error *error) {
  static Label (*const formats[])(double) = {format_number, format_time, format_bytes,
                                             format_percent};
  char name[16];
  snprintf(name, sizeof name, "%.*s", length, format);
  int found = find_word(WORDS("number", "time", "bytes", "percent"), name);
  if (value.text)
    text_add_bytes(text, value.text, value.length);
  else if (length == 0)
    text_add(text, "%.15g", value.number + 0.0);
  else if (*format == '#')
    add_counted(text, value.number, format + 1, length - 1);
  else if (found >= 0)
    text_add(text, "%s", formats[found](value.number).text);
  else
    return fail(error, "\"%s\" is not a format: use number, time, bytes, percent or #noun", name);
  return true;
}

typedef struct {
  const Scope *scope;
  const char *kept;
  size_t filled_bytes;
} Filler;

static bool check_growth(Filler *filler, Value value, const Text *text, Error *error) {
  if (text->length > MAX_TEXT_BYTES) return fail(error, "the text is longer than 64 KiB");
  return (filler->filled_bytes += value.length) <= TEMPLATE_MAX_FILLED_BYTES ||
         fail(error, "fills in more than 1 MiB of text");
}

static bool fill_string(const char *string, Filler *filler, cJSON **filled, Error *error) {
  Text text = {0};
  bool ok = true;
  for (const char *at = string; ok && *at;) {
    size_t plain = strcspn(at, "{");
    text_add_bytes(&text, at, plain);
    const char *open = at += plain;
    if (!*open) break;
    Value value;
    at++;
    ok = expression_read(&at, filler->scope, &value, error);
    const char *format = at + (*at == ':');
    size_t length = *at == ':' ? strcspn(format, "}") : 0;
    ok = ok &&
         (format[length] == '}' || fail(error, "expected } before \"%.20s\"", format + length)) &&
         add_value(&text, value, format, (int)MIN(length, 40), error) &&
         check_growth(filler, value, &text, error);
    if (!ok) break;
    at = format + length + 1;
    if (open == string && !*at && !length && !value.text)
      *filled = cJSON_CreateNumber(value.number);
  }
  char *result = text_take(&text);
  if (ok && !*filled) *filled = cJSON_CreateString(result);
  free(result);
  return ok;
}

static bool choose(const cJSON *choice, const cJSON *test, const Scope *scope, const cJSON **branch,
                   Error *error) {
  const char *at = test->valuestring;
  Value value;
  if (!at) return fail(error, "%s: must be an expression", test->string);
  if (!expression_read(&at, scope, &value, error)) return fail_in(error, "%s", test->string);
  if (*at) return fail(error, "%s: did not expect \"%.20s\"", test->string, at);
  Text key = {0};
  if (strcasecmp(test->string, "if") == 0)
    text_add(&key, value_is_true(value) ? "then" : "else");
  else
    add_value(&key, value, "", 0, error);
  *branch = cJSON_GetObjectItem(choice, key.data);
  if (!*branch || *branch == test) *branch = cJSON_GetObjectItem(choice, "else");
  free(key.data);
  return true;
}

static bool fill(const cJSON *template, Filler *filler, cJSON **filled, Error *error);

static bool fill_members(const cJSON *template, Filler *filler, cJSON *filled, Error *error) {
  int index = 0;
  for (const cJSON *member = template->child; member; member = member->next, index++) {
    cJSON *value = NULL;
    if (filler->kept && member->string && strcasecmp(member->string, filler->kept) == 0)
      value = cJSON_Duplicate(member, true);
    else if (!fill(member, filler, &value, error))
      return member->string ? fail_in(error, "%.40s", member->string)
                            : fail_in(error, "[%d]", index);
    if (value && cJSON_IsObject(filled))
      cJSON_AddItemToObject(filled, member->string, value);
    else if (value)
      cJSON_AddItemToArray(filled, value);
  }
  return true;
}

static bool fill(const cJSON *template, Filler *filler, cJSON **filled, Error *error) {
  *filled = NULL;
  if (!template) return true;
  if (cJSON_IsString(template)) return fill_string(template->valuestring, filler, filled, error);
  const cJSON *test = cJSON_GetObjectItem(template, "if");
  if (!test) test = cJSON_GetObjectItem(template, "case");
  const cJSON *branch;
  if (test)
    return choose(template, test, filler->scope, &branch, error) &&
           fill(branch, filler, filled, error);
  *filled = cJSON_Duplicate(template, false);
  if (fill_members(template, filler, *filled, error)) return true;
  cJSON_Delete(*filled);
  *filled = NULL;
  return false;
}

bool template_fill(const cJSON *template, const Scope *scope, const char *kept, cJSON **filled,
                   Error *error) {
  return fill(template, &(Filler){scope, kept}, filled, error);
}

static void join(const cJSON *filled, const char *joint, Text *text) {
  if (!filled) return;
  if (cJSON_IsArray(filled)) {
    for (const cJSON *part = filled->child; part; part = part->next) join(part, joint, text);
  } else if (cJSON_IsNumber(filled)) {
    text_add(text, "%s%.15g", text->length ? joint : "", filled->valuedouble);
  } else if (cJSON_IsString(filled) && *filled->valuestring) {
    text_add(text, "%s%s", text->length ? joint : "", filled->valuestring);
  }
}

bool template_text(const cJSON *template, const Scope *scope, const char *joint, Text *text,
                   Error *error) {
  cJSON *filled;
  if (!template_fill(template, scope, NULL, &filled, error)) return false;
  join(filled, joint, text);
  cJSON_Delete(filled);
  return true;
}
