/* A recursive-descent parser, with precedence climbing for the binary operators.
 *
 *   conditional = chain ["?" conditional ":" conditional]
 *   chain       = unary {operator unary}
 *   unary       = {"!"} ["-"] primary
 *   primary     = quantity | 'text' | name | function "(" arguments ")" | "(" conditional ")"
 *
 * Each parse_ function returns the tree for its rule, or NULL with the error set. */
#include "core/template/expression_tree.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_NESTING = 32, MAX_TREE_BYTES = 64 * MIB };
enum { BINDS_OR, BINDS_AND, BINDS_COMPARISON, BINDS_SUM, BINDS_PRODUCT };

/* A token stands before any shorter one that it begins with. */
static const Operator operators[] = {
    {"||", OPERATOR_OR, BINDS_OR},
    {"&&", OPERATOR_AND, BINDS_AND},
    {"==", OPERATOR_EQUAL, BINDS_COMPARISON},
    {"!=", OPERATOR_UNEQUAL, BINDS_COMPARISON},
    {"<=", OPERATOR_AT_MOST, BINDS_COMPARISON},
    {"<", OPERATOR_LESS, BINDS_COMPARISON},
    {">=", OPERATOR_AT_LEAST, BINDS_COMPARISON},
    {">", OPERATOR_GREATER, BINDS_COMPARISON},
    {"+", OPERATOR_ADD, BINDS_SUM},
    {"-", OPERATOR_SUBTRACT, BINDS_SUM},
    {"*", OPERATOR_MULTIPLY, BINDS_PRODUCT},
    {"/", OPERATOR_DIVIDE, BINDS_PRODUCT},
    {"%", OPERATOR_REMAINDER, BINDS_PRODUCT},
};

static const Function functions[] = {
    {"min", .of_two = fmin},  {"max", .of_two = fmax},    {"floor", .of_one = floor},
    {"ceil", .of_one = ceil}, {"round", .of_one = round}, {"abs", .of_one = fabs},
};

static double negate(double number) { return -number; }
static const Function minus_sign = {"-", .of_one = negate};

typedef struct {
  const char *at;
  int depth;
  Arena *arena;
  Error *error;
} Parser;

static bool accept(Parser *parser, const char *token) {
  parser->at += strspn(parser->at, " ");
  if (strncmp(parser->at, token, strlen(token)) != 0) return false;
  parser->at += strlen(token);
  return true;
}

static bool expect(Parser *parser, const char *token) {
  if (accept(parser, token)) return true;
  return fail(parser->error, "expected %s before \"%.20s\"", token, parser->at);
}

/* Moves past the next `length` bytes, and returns a copy of them. */
static const char *take_text(Parser *parser, size_t length) {
  char *text = arena_allocate(parser->arena, length + 1, 1);
  memcpy(text, parser->at, length);
  parser->at += length;
  return text;
}

static Expression *new_node(Parser *parser, ExpressionKind kind, Expression *operands) {
  Expression *node = arena_allocate(parser->arena, 1, sizeof *node);
  node->kind = kind;
  node->operands = operands;
  return node;
}

static Expression *new_call(Parser *parser, const Function *function, Expression *arguments) {
  Expression *call = new_node(parser, EXPRESSION_CALL, arguments);
  call->function = function;
  return call;
}

static Expression *new_constant(Parser *parser, Value value) {
  Expression *constant = new_node(parser, EXPRESSION_CONSTANT, NULL);
  constant->constant = value;
  return constant;
}

static Expression *parse_conditional(Parser *parser);

/* A whole expression, and the token that must follow it. */
static Expression *parse_until(Parser *parser, const char *token) {
  Expression *expression = parse_conditional(parser);
  if (!expression || !expect(parser, token)) return NULL;
  return expression;
}

static const Function *find_function(const char *name) {
  for (size_t i = 0; i < COUNT(functions); i++)
    if (strcasecmp(functions[i].name, name) == 0) return &functions[i];
  return NULL;
}

static Expression *parse_call(Parser *parser, const char *name) {
  const Function *function = find_function(name);
  if (!function) {
    error_set(parser->error, "there is no function \"%.40s\"", name);
    return NULL;
  }
  Expression *first = parse_until(parser, function->of_two ? "," : ")");
  if (!first) return NULL;
  if (function->of_two) {
    first->next = parse_until(parser, ")");
    if (!first->next) return NULL;
  }
  return new_call(parser, function, first);
}

/* A hyphen before a letter is part of a name, as in asid-bits. */
static bool continues_name(const char *at) {
  if (*at == '-') return isalpha((unsigned char)at[1]);
  return isalnum((unsigned char)*at) || *at == '_' || *at == '.';
}

static Expression *parse_name_or_call(Parser *parser) {
  size_t length = 0;
  while (continues_name(parser->at + length)) length++;
  const char *name = take_text(parser, length);
  if (accept(parser, "(")) return parse_call(parser, name);
  Expression *node = new_node(parser, EXPRESSION_NAME, NULL);
  node->name = name;
  return node;
}

static Expression *parse_quoted(Parser *parser) {
  const char *text = take_text(parser, strcspn(parser->at, "'"));
  if (!expect(parser, "'")) return NULL;
  return new_constant(parser, (Value){.text = text});
}

static Expression *parse_quantity(Parser *parser) {
  double number;
  Unit unit;
  const char *end = read_quantity(parser->at, &number, &unit);
  if (!end) {
    error_set(parser->error, "expected a value before \"%.20s\"", parser->at);
    return NULL;
  }
  parser->at = end;
  return new_constant(parser, (Value){.number = number});
}

static Expression *parse_primary(Parser *parser) {
  if (parser->arena->size_bytes > MAX_TREE_BYTES) {
    error_set(parser->error, "too many expressions: parsed, they take more than %s",
              format_bytes(MAX_TREE_BYTES).text);
    return NULL;
  }
  if (accept(parser, "(")) return parse_until(parser, ")");
  if (accept(parser, "'")) return parse_quoted(parser);
  if (isalpha((unsigned char)*parser->at)) return parse_name_or_call(parser);
  return parse_quantity(parser);
}

/* Any number of "!" comes to the same as one or two. */
static Expression *parse_unary(Parser *parser) {
  int nots = 0;
  while (accept(parser, "!")) nots++;
  bool negative = accept(parser, "-");
  Expression *operand = parse_primary(parser);
  if (!operand) return NULL;
  if (negative) operand = new_call(parser, &minus_sign, operand);
  if (nots == 0) return operand;
  if (nots % 2 == 0) operand = new_node(parser, EXPRESSION_NOT, operand);
  return new_node(parser, EXPRESSION_NOT, operand);
}

static const Operator *accept_operator(Parser *parser, int min_precedence) {
  for (size_t i = 0; i < COUNT(operators); i++)
    if (operators[i].precedence >= min_precedence && accept(parser, operators[i].token))
      return &operators[i];
  return NULL;
}

/* Each operand takes with it all the operators that bind tighter than the one before it, so what
 * remains can be applied from left to right. */
static Expression *parse_chain(Parser *parser, int min_precedence) {
  Expression *first = parse_unary(parser);
  if (!first) return NULL;
  for (Expression *last = first;; last = last->next) {
    const Operator *joiner = accept_operator(parser, min_precedence);
    if (!joiner) break;
    last->next = parse_chain(parser, joiner->precedence + 1);
    if (!last->next) return NULL;
    last->next->joiner = joiner;
  }
  return first->next ? new_node(parser, EXPRESSION_CHAIN, first) : first;
}

static Expression *parse_branches(Parser *parser, Expression *condition) {
  Expression *if_true = parse_until(parser, ":");
  if (!if_true) return NULL;
  Expression *if_false = parse_conditional(parser);
  if (!if_false) return NULL;
  condition->next = if_true;
  if_true->next = if_false;
  return new_node(parser, EXPRESSION_CONDITIONAL, condition);
}

static Expression *parse_conditional(Parser *parser) {
  if (parser->depth == MAX_NESTING) {
    error_set(parser->error, "nested more than %d deep", MAX_NESTING);
    return NULL;
  }
  parser->depth++;
  Expression *expression = parse_chain(parser, BINDS_OR);
  if (expression && accept(parser, "?")) expression = parse_branches(parser, expression);
  parser->depth--;
  return expression;
}

const Expression *expression_parse(const char **at, Arena *arena, Error *error) {
  Parser parser = {.at = *at, .arena = arena, .error = error};
  const Expression *expression = parse_conditional(&parser);
  *at = parser.at;
  return expression;
}
