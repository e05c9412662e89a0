#include "core/scene/condition.h"

#include "core/template/expression.h"

/* Where the condition cannot be worked out, a knob is better shown than lost. */
bool condition_holds(const cJSON *declaration, const cJSON *values) {
  Arena arena = {0};
  Error error;
  const char *at = condition_of(declaration);
  const Expression *condition = expression_parse(&at, &arena, &error);
  Value value;
  bool is_known =
      condition && expression_evaluate(condition, &(Scope){.names = values}, &value, &error);
  bool holds = !is_known || value_is_true(value);
  arena_free(&arena);
  return holds;
}
