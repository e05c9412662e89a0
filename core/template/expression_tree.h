/* What an expression is parsed into. */
#pragma once

#include "core/template/expression.h"

typedef enum {
  OPERATOR_OR,
  OPERATOR_AND,
  OPERATOR_EQUAL,
  OPERATOR_UNEQUAL,
  OPERATOR_LESS,
  OPERATOR_AT_MOST,
  OPERATOR_GREATER,
  OPERATOR_AT_LEAST,
  OPERATOR_ADD,
  OPERATOR_SUBTRACT,
  OPERATOR_MULTIPLY,
  OPERATOR_DIVIDE,
  OPERATOR_REMAINDER,
} OperatorKind;

typedef struct {
  const char *token;
  OperatorKind kind;
  int precedence; /* The higher binds tighter. */
} Operator;

/* Has one of the two pointers, according to how many arguments it takes. */
typedef struct {
  const char *name;
  double (*of_one)(double);
  double (*of_two)(double, double);
} Function;

typedef enum {
  EXPRESSION_CONSTANT,
  EXPRESSION_NAME,
  EXPRESSION_NOT,         /* One operand. */
  EXPRESSION_CALL,        /* The operands are the function's arguments. */
  EXPRESSION_CHAIN,       /* Operands with operators between them, applied from left to right. */
  EXPRESSION_CONDITIONAL, /* The condition, the value if it holds, and the value if not. */
} ExpressionKind;

/* "a - b * c + d" is a chain of three operands, of which the second is itself a chain. Keeping a
 * long sum flat means that only brackets make the tree deep, and their depth is limited. */
struct Expression {
  ExpressionKind kind;
  union {
    Value constant;
    const char *name;
    const Function *function;
  };
  Expression *operands;
  Expression *next;       /* The operand after this one. */
  const Operator *joiner; /* In a chain, the operator before this operand. */
};
