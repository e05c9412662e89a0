/* From JSON to a template's tree. A parse_ function completes a node that has JSON and a place. */
#include "core/template/template_tree.h"

#include "core/template/expression_tree.h"
#include <string.h>
#include <strings.h>

typedef struct {
  const char *kept;
  Arena *arena;
  Error *error;
} Parser;

const FilePlace *template_place(const FilePlace *outer, const char *key, int index, Arena *arena) {
  FilePlace *place = arena_allocate(arena, 1, sizeof *place);
  *place = (FilePlace){.outer = outer, .key = key, .index = index};
  return place;
}

static const FilePlace *place_of(Parser *parser, const cJSON *member, const FilePlace *outer) {
  return template_place(outer, member->string, 0, parser->arena);
}

/* Parses from just after an opening brace to just after the closing one. */
static bool parse_braces(Parser *parser, const char **at, Piece *piece) {
  piece->expression = expression_parse(at, parser->arena, parser->error);
  if (!piece->expression) return false;
  const char *format = *at;
  size_t length = 0;
  if (*format == ':') {
    format++;
    length = strcspn(format, "}");
  }
  if (format[length] != '}')
    return fail(parser->error, "expected } before \"%.20s\"", format + length);
  *at = format + length + 1;
  return value_format_parse(format, length, &piece->format, parser->error);
}

static bool parse_string(Parser *parser, Template *node) {
  node->kind = TEMPLATE_STRING;
  const char *at = node->json->valuestring;
  for (Piece **end = &node->pieces; *at; end = &(*end)->next) {
    Piece *piece = arena_allocate(parser->arena, 1, sizeof *piece);
    *end = piece;
    piece->words = at;
    piece->length = strcspn(at, "{");
    at += piece->length;
    if (!*at) break;
    at++;
    if (!parse_braces(parser, &at, piece)) return fail_at_place(node->place, parser->error);
  }
  return true;
}

static bool parse_whole_expression(Parser *parser, const cJSON *json, Test *test) {
  const char *at = cJSON_GetStringValue(json);
  if (!at) return fail(parser->error, "must be an expression");
  test->expression = expression_parse(&at, parser->arena, parser->error);
  if (!test->expression) return false;
  if (*at) return fail(parser->error, "did not expect \"%.20s\"", at);
  return true;
}

static const Test *new_test(Parser *parser, const cJSON *member, const FilePlace *outer) {
  Test *test = arena_allocate(parser->arena, 1, sizeof *test);
  test->place = place_of(parser, member, outer);
  if (parse_whole_expression(parser, member, test)) return test;
  place_prefix(test->place, parser->error);
  return NULL;
}

static bool parse_node(Parser *parser, Template *node);

static Template *new_node(Parser *parser, const cJSON *json, const FilePlace *place) {
  Template *node = arena_allocate(parser->arena, 1, sizeof *node);
  node->json = json;
  node->place = place;
  node->kind = TEMPLATE_NOTHING;
  return node;
}

/* Returns NULL after an error. */
static Template *new_branch(Parser *parser, const cJSON *member, const FilePlace *outer) {
  Template *branch = new_node(parser, member, place_of(parser, member, outer));
  return parse_node(parser, branch) ? branch : NULL;
}

static bool is_kept(const Parser *parser, const cJSON *member) {
  return parser->kept && member->string && strcasecmp(member->string, parser->kept) == 0;
}

static bool check_each(const cJSON *json, Error *error) {
  if (!json_known_keys(json, WORDS("each", "as", "say"), error)) return false;
  if (!*json_text(json, "as", "")) return fail(error, "needs a name as its \"as\"");
  return json_require(json, "say", error);
}

/* Nothing inside it is kept for later, when the name of the member would be gone. */
static bool parse_each(const Parser *outer, Template *node) {
  Parser parser = {.arena = outer->arena, .error = outer->error};
  node->kind = TEMPLATE_EACH;
  if (!check_each(node->json, parser.error)) return fail_at_place(node->place, parser.error);
  node->subject = new_test(&parser, cJSON_GetObjectItem(node->json, "each"), node->place);
  if (!node->subject) return false;
  if (node->subject->expression->kind != EXPRESSION_NAME) {
    error_set(parser.error, "must be the name of a list");
    return fail_at_place(node->subject->place, parser.error);
  }
  node->children = new_branch(&parser, cJSON_GetObjectItem(node->json, "say"), node->place);
  return node->children != NULL;
}

static bool parse_member(Parser *parser, const Template *parent, Template *member) {
  if (is_kept(parser, member->json)) {
    member->kind = TEMPLATE_KEPT;
    return true;
  }
  if (parent->kind == TEMPLATE_LIST && cJSON_HasObjectItem(member->json, "each"))
    return parse_each(parser, member);
  return parse_node(parser, member);
}

static bool parse_members(Parser *parser, Template *node) {
  node->kind = cJSON_IsArray(node->json) ? TEMPLATE_LIST : TEMPLATE_OBJECT;
  Template **end = &node->children;
  int index = 0;
  const cJSON *member;
  cJSON_ArrayForEach (member, node->json) {
    const FilePlace *place = template_place(node->place, member->string, index, parser->arena);
    Template *child = new_node(parser, member, place);
    if (!parse_member(parser, node, child)) return false;
    *end = child;
    end = &child->next;
    index++;
  }
  return true;
}

/* An "if" is a "first" of two branches. Where "then" is missing, a branch that gives nothing stands
 * in for it, so that "else" is still taken only when the condition fails. */
static bool parse_if(Parser *parser, Template *node) {
  node->kind = TEMPLATE_FIRST;
  const Test *guard = new_test(parser, cJSON_GetObjectItem(node->json, "if"), node->place);
  if (!guard) return false;
  const cJSON *if_true = cJSON_GetObjectItem(node->json, "then");
  const cJSON *if_false = cJSON_GetObjectItem(node->json, "else");
  if (if_true)
    node->children = new_branch(parser, if_true, node->place);
  else
    node->children = new_node(parser, NULL, node->place);
  if (!node->children) return false;
  node->children->guard = guard;
  if (!if_false) return true;
  node->children->next = new_branch(parser, if_false, node->place);
  return node->children->next != NULL;
}

static bool parse_case(Parser *parser, Template *node) {
  node->kind = TEMPLATE_CASE;
  const cJSON *subject = cJSON_GetObjectItem(node->json, "case");
  node->subject = new_test(parser, subject, node->place);
  if (!node->subject) return false;
  Template **end = &node->children;
  const cJSON *member;
  cJSON_ArrayForEach (member, node->json) {
    if (member == subject) continue;
    *end = new_branch(parser, member, node->place);
    if (!*end) return false;
    end = &(*end)->next;
  }
  return true;
}

static bool check_clause(const cJSON *clause, Error *error) {
  if (!json_known_keys(clause, WORDS("when", "say"), error)) return false;
  if (!cJSON_HasObjectItem(clause, "say")) return fail(error, "needs a \"say\"");
  if (clause->next && !cJSON_HasObjectItem(clause, "when"))
    return fail(error, "needs a \"when\", since it is not the last");
  return true;
}

/* One {"when": …, "say": …}. Returns NULL after an error. */
static Template *new_clause(Parser *parser, const cJSON *clause, const FilePlace *place) {
  if (!check_clause(clause, parser->error)) {
    place_prefix(place, parser->error);
    return NULL;
  }
  Template *branch = new_branch(parser, cJSON_GetObjectItem(clause, "say"), place);
  const cJSON *when = cJSON_GetObjectItem(clause, "when");
  if (!branch || !when) return branch;
  branch->guard = new_test(parser, when, place);
  return branch->guard ? branch : NULL;
}

static bool parse_first(Parser *parser, Template *node) {
  node->kind = TEMPLATE_FIRST;
  if (!json_known_keys(node->json, WORDS("first"), parser->error))
    return fail_at_place(node->place, parser->error);
  const cJSON *clauses = node->json->child;
  const FilePlace *list = place_of(parser, clauses, node->place);
  Template **end = &node->children;
  int index = 0;
  const cJSON *clause;
  cJSON_ArrayForEach (clause, clauses) {
    *end = new_clause(parser, clause, template_place(list, NULL, index, parser->arena));
    if (!*end) return false;
    end = &(*end)->next;
    index++;
  }
  return true;
}

/* "first" is also a field of a grain, and may be an author's name for a knob or a grain. It makes a
 * choice only when it lists clauses. */
static bool lists_clauses(const cJSON *list) {
  if (!cJSON_IsArray(list)) return false;
  const cJSON *member;
  cJSON_ArrayForEach (member, list)
    if (cJSON_HasObjectItem(member, "when") || cJSON_HasObjectItem(member, "say")) return true;
  return false;
}

static bool parse_node(Parser *parser, Template *node) {
  const cJSON *json = node->json;
  if (cJSON_IsString(json) && strchr(json->valuestring, '{')) return parse_string(parser, node);
  if (cJSON_IsArray(json)) return parse_members(parser, node);
  if (!cJSON_IsObject(json)) {
    node->kind = TEMPLATE_LITERAL;
    return true;
  }
  if (cJSON_HasObjectItem(json, "if")) return parse_if(parser, node);
  if (cJSON_HasObjectItem(json, "case")) return parse_case(parser, node);
  if (lists_clauses(cJSON_GetObjectItem(json, "first"))) return parse_first(parser, node);
  return parse_members(parser, node);
}

bool template_parse(const cJSON *json, TemplateOptions options, Arena *arena,
                    const Template **template, Error *error) {
  *template = NULL;
  if (!json) return true;
  Parser parser = {.kept = options.kept, .arena = arena, .error = error};
  Template *root = new_node(&parser, json, options.place);
  if (!parse_node(&parser, root)) return false;
  *template = root;
  return true;
}
