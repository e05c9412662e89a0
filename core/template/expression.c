/* Evaluating an expression's tree. */
#include "core/template/expression_tree.h"

#include <float.h>
#include <math.h>
#include <string.h>

static Value number(double value) { return (Value){.number = value}; }
static Value truth(bool holds) { return number(holds ? 1 : 0); }

/* A register is kept as its digits. One that is too long for a double stays text, and so exact. */
static Value value_of_digits(const char *digits) {
  if (strlen(digits) > DBL_DIG) return (Value){.text = digits};
  return number(strtod(digits, NULL));
}

/* A list counts as its length, and an object as true. */
static Value value_of(const cJSON *item) {
  if (cJSON_IsNumber(item)) return number(item->valuedouble);
  if (cJSON_IsString(item)) return (Value){.text = item->valuestring};
  if (cJSON_IsRaw(item)) return value_of_digits(item->valuestring);
  if (cJSON_IsArray(item)) return number(cJSON_GetArraySize(item));
  return truth(cJSON_IsTrue(item) || cJSON_IsObject(item));
}

/* Text never equals a number. */
static bool values_equal(Value a, Value b) {
  if (a.text && b.text) return strcmp(a.text, b.text) == 0;
  return !a.text && !b.text && a.number == b.number;
}

/* Dividing by zero gives zero, since most ratios are of counts that start there. */
static Value apply(OperatorKind kind, Value left, Value right) {
  double a = left.number;
  double b = right.number;
  switch (kind) {
  case OPERATOR_OR: return truth(value_is_true(left) || value_is_true(right));
  case OPERATOR_AND: return truth(value_is_true(left) && value_is_true(right));
  case OPERATOR_EQUAL: return truth(values_equal(left, right));
  case OPERATOR_UNEQUAL: return truth(!values_equal(left, right));
  case OPERATOR_LESS: return truth(a < b);
  case OPERATOR_AT_MOST: return truth(a <= b);
  case OPERATOR_GREATER: return truth(a > b);
  case OPERATOR_AT_LEAST: return truth(a >= b);
  case OPERATOR_ADD: return number(a + b);
  case OPERATOR_SUBTRACT: return number(a - b);
  case OPERATOR_MULTIPLY: return number(a * b);
  case OPERATOR_DIVIDE: return number(b == 0 ? 0 : a / b);
  case OPERATOR_REMAINDER: return number(b == 0 ? 0 : fmod(a, b));
  }
  abort();
}

static bool takes_text(OperatorKind kind) {
  return kind == OPERATOR_OR || kind == OPERATOR_AND || kind == OPERATOR_EQUAL ||
         kind == OPERATOR_UNEQUAL;
}

static bool left_operand_decides(OperatorKind kind, Value left) {
  if (kind == OPERATOR_OR) return value_is_true(left);
  return kind == OPERATOR_AND && !value_is_true(left);
}

static bool evaluate(const Expression *node, const Scope *scope, Value *value, Error *error);

static bool evaluate_name(const Expression *node, const Scope *scope, Value *value, Error *error) {
  const cJSON *item = scope_find(scope, node->name);
  if (!item) return fail(error, "nothing is named \"%.80s\"", node->name);
  *value = value_of(item);
  return true;
}

static bool evaluate_not(const Expression *node, const Scope *scope, Value *value, Error *error) {
  if (!evaluate(node->operands, scope, value, error)) return false;
  *value = truth(!value_is_true(*value));
  return true;
}

static bool evaluate_call(const Expression *node, const Scope *scope, Value *value, Error *error) {
  const Function *function = node->function;
  Value first;
  Value second = {0};
  if (!evaluate(node->operands, scope, &first, error)) return false;
  if (function->of_two && !evaluate(node->operands->next, scope, &second, error)) return false;
  if (first.text || second.text) return fail(error, "%s needs numbers, not text", function->name);
  if (function->of_two)
    *value = number(function->of_two(first.number, second.number));
  else
    *value = number(function->of_one(first.number));
  return true;
}

static bool evaluate_chain(const Expression *node, const Scope *scope, Value *value, Error *error) {
  if (!evaluate(node->operands, scope, value, error)) return false;
  for (const Expression *operand = node->operands->next; operand; operand = operand->next) {
    OperatorKind kind = operand->joiner->kind;
    Value right = {0};
    if (!left_operand_decides(kind, *value) && !evaluate(operand, scope, &right, error))
      return false;
    if ((value->text || right.text) && !takes_text(kind))
      return fail(error, "%s needs numbers, not text", operand->joiner->token);
    *value = apply(kind, *value, right);
  }
  return true;
}

static bool evaluate_conditional(const Expression *node, const Scope *scope, Value *value,
                                 Error *error) {
  const Expression *if_true = node->operands->next;
  const Expression *if_false = if_true->next;
  Value condition;
  if (!evaluate(node->operands, scope, &condition, error)) return false;
  return evaluate(value_is_true(condition) ? if_true : if_false, scope, value, error);
}

static bool evaluate(const Expression *node, const Scope *scope, Value *value, Error *error) {
  switch (node->kind) {
  case EXPRESSION_CONSTANT: *value = node->constant; return true;
  case EXPRESSION_NAME: return evaluate_name(node, scope, value, error);
  case EXPRESSION_NOT: return evaluate_not(node, scope, value, error);
  case EXPRESSION_CALL: return evaluate_call(node, scope, value, error);
  case EXPRESSION_CHAIN: return evaluate_chain(node, scope, value, error);
  case EXPRESSION_CONDITIONAL: return evaluate_conditional(node, scope, value, error);
  }
  abort();
}

bool expression_evaluate(const Expression *expression, const Scope *scope, Value *value,
                         Error *error) {
  if (!evaluate(expression, scope, value, error)) return false;
  if (!isfinite(value->number)) return fail(error, "the result is too large");
  return true;
}
