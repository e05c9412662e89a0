#include "core/template/expression.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_NESTING = 32 };

typedef struct {
  const char *at;
  const Scope *scope;
  Error *error;
  int depth;
  int unused; /* Within a branch not taken, where a name need not exist. */
} Reader;

static const cJSON *member(const cJSON *parent, const char *key) {
  if (!cJSON_IsArray(parent))
    return cJSON_IsObject(parent) ? cJSON_GetObjectItem(parent, key) : NULL;
  const cJSON *item;
  cJSON_ArrayForEach (item, parent)
    if (strcasecmp(json_text(item, "name", ""), key) == 0) return item;
  return isdigit((unsigned char)*key)
             ? cJSON_GetArrayItem(parent, (int)MIN(strtol(key, NULL, 10), MIB))
             : NULL;
}

const cJSON *scope_find(const Scope *scope, const char *path) {
  for (; scope; scope = scope->outer) {
    const cJSON *item = scope->names;
    for (const char *part = path; item; part++) {
      char key[64];
      size_t length = strcspn(part, ".");
      snprintf(key, sizeof key, "%.*s", (int)MIN(length, sizeof key), part);
      item = member(item, key);
      part += length;
      if (!*part && item) return item;
    }
  }
  return NULL;
}

static bool accept(Reader *reader, const char *token) {
  reader->at += strspn(reader->at, " ");
  bool found = strncmp(reader->at, token, strlen(token)) == 0;
  if (found) reader->at += strlen(token);
  return found;
}

static bool expect(Reader *reader, const char *token) {
  return accept(reader, token) ||
         fail(reader->error, "expected %s before \"%.20s\"", token, reader->at);
}

static bool read_choice(Reader *reader, Value *value);

static bool read_function(Reader *reader, const char *name, Value *value) {
  enum { F_MIN, F_MAX, F_FLOOR, F_CEIL, F_ROUND, F_ABS };
  int function = find_word(WORDS("min", "max", "floor", "ceil", "round", "abs"), name);
  if (function < 0) return fail(reader->error, "there is no function \"%s\"", name);
  Value second = {0};
  if (!read_choice(reader, value)) return false;
  if (function <= F_MAX && !(expect(reader, ",") && read_choice(reader, &second))) return false;
  double x = value->number;
  double results[] = {
      fmin(x, second.number), fmax(x, second.number), floor(x), ceil(x), round(x), fabs(x)};
  *value = (Value){results[function]};
  return expect(reader, ")");
}

/* A hyphen before a letter is part of a name, as in asid-bits. */
static bool read_name(Reader *reader, Value *value) {
  const char *start = reader->at;
  while (isalnum((unsigned char)*reader->at) || *reader->at == '_' || *reader->at == '.' ||
         (*reader->at == '-' && isalpha((unsigned char)reader->at[1])))
    reader->at++;
  char name[128];
  snprintf(name, sizeof name, "%.*s", (int)MIN(reader->at - start, 127), start);
  if (accept(reader, "(")) return read_function(reader, name, value);
  if (reader->unused) return true;
  const cJSON *item = scope_find(reader->scope, name);
  /* A register too large for a double becomes text, and keeps its digits. */
  if (cJSON_IsString(item) || (cJSON_IsRaw(item) && strlen(item->valuestring) > 15))
    *value = (Value){0, item->valuestring, strlen(item->valuestring)};
  else if (cJSON_IsNumber(item))
    *value = (Value){item->valuedouble};
  else if (cJSON_IsRaw(item))
    *value = (Value){strtod(item->valuestring, NULL)};
  else if (cJSON_IsArray(item))
    *value = (Value){cJSON_GetArraySize(item)};
  else
    *value = (Value){cJSON_IsTrue(item) || cJSON_IsObject(item)};
  return item || fail(reader->error, "nothing is named \"%s\"", name);
}

static bool read_operand(Reader *reader, Value *value) {
  *value = (Value){0};
  int negations = 0;
  while (accept(reader, "!")) negations++;
  bool minus = accept(reader, "-"), ok = true;
  Unit unit;
  const char *end;
  if (accept(reader, "(")) {
    ok = read_choice(reader, value) && expect(reader, ")");
  } else if (accept(reader, "'")) {
    *value = (Value){0, reader->at, strcspn(reader->at, "'")};
    reader->at += value->length;
    ok = expect(reader, "'");
  } else if (isalpha((unsigned char)*reader->at)) {
    ok = read_name(reader, value);
  } else if ((end = read_quantity(reader->at, &value->number, &unit))) {
    reader->at = end;
  } else {
    ok = fail(reader->error, "expected a value before \"%.20s\"", reader->at);
  }
  if (minus) value->number = -value->number;
  if (negations) *value = (Value){value_is_true(*value) != negations % 2};
  return ok;
}

typedef enum {
  OR,
  AND,
  EQUAL,
  UNEQUAL,
  AT_MOST,
  AT_LEAST,
  LESS,
  MORE,
  PLUS,
  MINUS,
  TIMES,
  OVER,
  MODULO,
  OPERATORS
} Operator;
static const struct {
  const char *token;
  int rank;
} operators[] = {{"||", 0}, {"&&", 1}, {"==", 2}, {"!=", 2}, {"<=", 2}, {">=", 2}, {"<", 2},
                 {">", 2},  {"+", 3},  {"-", 3},  {"*", 4},  {"/", 4},  {"%", 4}};

/* Dividing by zero gives zero, since most ratios are of counts that start there. */
static double apply(Operator operation, Value left, Value right) {
  double a = left.number, b = right.number;
  bool equal = left.text && right.text
                   ? left.length == right.length && memcmp(left.text, right.text, left.length) == 0
                   : !left.text && !right.text && a == b;
  bool p = value_is_true(left), q = value_is_true(right);
  double results[] = {p || q,
                      p && q,
                      equal,
                      !equal,
                      a <= b,
                      a >= b,
                      a<b, a>
                          b,
                      a + b,
                      a - b,
                      a * b,
                      b != 0 ? a / b : 0,
                      b != 0 ? fmod(a, b) : 0};
  return results[operation];
}

static bool read_binary(Reader *reader, int rank, Value *value) {
  if (!read_operand(reader, value)) return false;
  for (;;) {
    int found = 0;
    while (found < OPERATORS &&
           (operators[found].rank < rank || !accept(reader, operators[found].token)))
      found++;
    if (found == OPERATORS) return true;
    bool decided = found <= AND && value_is_true(*value) == (found == OR);
    Value right;
    reader->unused += decided;
    if (!read_binary(reader, operators[found].rank + 1, &right)) return false;
    reader->unused -= decided;
    if (found > UNEQUAL && (value->text || right.text) && !reader->unused)
      return fail(reader->error, "%s needs numbers, not text", operators[found].token);
    *value = (Value){apply((Operator)found, *value, right)};
  }
}

static bool read_branch(Reader *reader, bool taken, Value *value) {
  Value branch;
  reader->unused += !taken;
  bool ok = read_choice(reader, &branch);
  reader->unused -= !taken;
  if (ok && taken) *value = branch;
  return ok;
}

static bool read_choice(Reader *reader, Value *value) {
  if (++reader->depth > MAX_NESTING)
    return fail(reader->error, "nested more than %d deep", MAX_NESTING);
  if (!read_binary(reader, 0, value)) return false;
  bool first = value_is_true(*value);
  if (accept(reader, "?") && !(read_branch(reader, first, value) && expect(reader, ":") &&
                               read_branch(reader, !first, value)))
    return false;
  reader->depth--;
  return true;
}

bool expression_read(const char **at, const Scope *scope, Value *value, Error *error) {
  Reader reader = {*at, scope, error};
  if (!read_choice(&reader, value)) return false;
  *at = reader.at;
  return value->text || isfinite(value->number) || fail(error, "the result is too large");
}
