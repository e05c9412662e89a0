/* The small language in which scenes compute: "{switches > 1 ? cost / switches : 0:time}".
 *
 * A name is a path into JSON, looked up in each layer of a scope in turn. An array's members are
 * found by their "name" or position. docs/scenarios.md has the grammar. */
#pragma once

#include "core/util/json.h"

typedef struct Scope {
  const cJSON *names;
  const struct Scope *outer;
} Scope;

const cJSON *scope_find(const Scope *scope, const char *path);

/* A number, or text if `text` is set. The text belongs to the scope or to the expression. */
typedef struct {
  double number;
  const char *text;
  size_t length;
} Value;

/* Reads as much of `*at` as makes an expression, and moves it on. */
bool expression_read(const char **at, const Scope *scope, Value *value, Error *error);
static inline bool value_is_true(Value value) {
  return value.text ? value.length > 0 : value.number != 0;
}
