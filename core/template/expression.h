/* The small language in which scenes compute: "switches > 1 ? cost / switches : 0".
 *
 * An expression is parsed once, into a tree, and then evaluated in any number of scopes. Only the
 * operands that decide the result are evaluated, so a branch not taken may name a task that does
 * not exist in this run. docs/scenarios.md has the grammar. */
#pragma once

#include "core/template/scope.h"
#include "core/util/arena.h"

/* A number, or text if `text` is set. The text belongs to the scope or to the expression. */
typedef struct {
  double number;
  const char *text;
} Value;

typedef struct Expression Expression;

/* Parses as much of `*at` as makes an expression, and moves it on. The tree lives in the arena. */
const Expression *expression_parse(const char **at, Arena *arena, Error *error);

bool expression_evaluate(const Expression *expression, const Scope *scope, Value *value,
                         Error *error);

static inline bool value_is_true(Value value) {
  return value.text ? *value.text != '\0' : value.number != 0;
}
