/* Filling a template's tree. */
#include "core/template/template_tree.h"

#include "core/template/expression_tree.h"
#include <strings.h>

enum { MAX_TEXT_BYTES = 64 * KIB, MAX_LAPS = 1000 };

typedef struct {
  const Scope *scope;
  size_t filled_bytes; /* Of text that expressions have given. */
  int laps;            /* Of every each so far. */
  Error *error;
} Filler;

/* A name can stand for a long text, and a template can use it many times, so growth is limited. */
static bool add_piece(Filler *filler, const Piece *piece, Text *text) {
  text_add_bytes(text, piece->words, piece->length);
  if (!piece->expression) return true;
  Value value;
  if (!expression_evaluate(piece->expression, filler->scope, &value, filler->error)) return false;
  size_t length_before = text->length;
  text_add_value(text, value, piece->format);
  if (value.text) filler->filled_bytes += text->length - length_before;
  if (text->length > MAX_TEXT_BYTES) return fail(filler->error, "the text is longer than 64 KiB");
  if (filler->filled_bytes > TEMPLATE_MAX_FILLED_BYTES)
    return fail(filler->error, "fills in more than 1 MiB of text");
  return true;
}

static bool fill_pieces(Filler *filler, const Piece *pieces, cJSON **filled) {
  Text text = {0};
  bool ok = true;
  for (const Piece *piece = pieces; ok && piece; piece = piece->next)
    ok = add_piece(filler, piece, &text);
  if (ok) *filled = cJSON_CreateString(text.data);
  free(text.data);
  return ok;
}

static bool fill_string(Filler *filler, const Template *string, cJSON **filled) {
  if (string_is_bare(string)) {
    Value value;
    if (!expression_evaluate(string->pieces->expression, filler->scope, &value, filler->error))
      return fail_at_place(string->place, filler->error);
    if (!value.text) {
      *filled = cJSON_CreateNumber(value.number);
      return true;
    }
  }
  if (!fill_pieces(filler, string->pieces, filled))
    return fail_at_place(string->place, filler->error);
  return true;
}

static bool fill(Filler *filler, const Template *node, cJSON **filled);

/* A member that gives nothing is left out. */
static bool add_member(Filler *filler, const Template *node, cJSON *parent) {
  cJSON *member = NULL;
  if (!fill(filler, node, &member)) return false;
  if (!member) return true;
  if (cJSON_IsArray(parent))
    cJSON_AddItemToArray(parent, member);
  else
    cJSON_AddItemToObject(parent, node->json->string, member);
  return true;
}

static bool add_lap(Filler *filler, const Template *each, const cJSON *item, cJSON *parent) {
  filler->laps++;
  if (filler->laps > MAX_LAPS) {
    error_set(filler->error, "goes round more than %d times", MAX_LAPS);
    return fail_at_place(each->place, filler->error);
  }
  cJSON *variable = cJSON_CreateObject();
  cJSON_AddItemToObject(variable, each_variable(each), cJSON_Duplicate(item, true));
  const Scope *outer = filler->scope;
  filler->scope = &(Scope){.names = variable, .outer = outer};
  bool ok = add_member(filler, each->children, parent);
  filler->scope = outer;
  cJSON_Delete(variable);
  return ok;
}

static bool add_each(Filler *filler, const Template *each, cJSON *parent) {
  const char *name = each->subject->expression->name;
  const cJSON *list = scope_find(filler->scope, name);
  if (!cJSON_IsArray(list)) {
    error_set(filler->error, "\"%.80s\" is not a list", name);
    return fail_at_place(each->subject->place, filler->error);
  }
  const cJSON *item;
  cJSON_ArrayForEach (item, list)
    if (!add_lap(filler, each, item, parent)) return false;
  return true;
}

static bool fill_members(Filler *filler, const Template *node, cJSON **filled) {
  cJSON *parent = node->kind == TEMPLATE_LIST ? cJSON_CreateArray() : cJSON_CreateObject();
  for (const Template *child = node->children; child; child = child->next) {
    bool ok = child->kind == TEMPLATE_EACH ? add_each(filler, child, parent)
                                           : add_member(filler, child, parent);
    if (!ok) {
      cJSON_Delete(parent);
      return false;
    }
  }
  *filled = parent;
  return true;
}

static bool evaluate_test(Filler *filler, const Test *test, Value *value) {
  if (!expression_evaluate(test->expression, filler->scope, value, filler->error))
    return fail_at_place(test->place, filler->error);
  return true;
}

static bool fill_first(Filler *filler, const Template *choice, cJSON **filled) {
  for (const Template *branch = choice->children; branch; branch = branch->next) {
    if (!branch->guard) return fill(filler, branch, filled);
    Value holds;
    if (!evaluate_test(filler, branch->guard, &holds)) return false;
    if (value_is_true(holds)) return fill(filler, branch, filled);
  }
  return true;
}

const Template *case_branch(const Template *choice, const char *key) {
  for (const Template *branch = choice->children; branch; branch = branch->next)
    if (strcasecmp(branch->json->string, key) == 0) return branch;
  return NULL;
}

static bool fill_case(Filler *filler, const Template *choice, cJSON **filled) {
  Value value;
  if (!evaluate_test(filler, choice->subject, &value)) return false;
  Text key = {0};
  text_add_value(&key, value, (ValueFormat){0});
  const Template *branch = case_branch(choice, key.data);
  free(key.data);
  if (!branch) branch = case_branch(choice, "else");
  return fill(filler, branch, filled);
}

/* Leaves `*filled` alone when the node gives nothing, or fails. */
static bool fill(Filler *filler, const Template *node, cJSON **filled) {
  if (!node) return true;
  switch (node->kind) {
  case TEMPLATE_NOTHING: return true;
  case TEMPLATE_LITERAL:
  case TEMPLATE_KEPT: *filled = cJSON_Duplicate(node->json, true); return true;
  case TEMPLATE_STRING: return fill_string(filler, node, filled);
  case TEMPLATE_LIST:
  case TEMPLATE_OBJECT: return fill_members(filler, node, filled);
  case TEMPLATE_FIRST: return fill_first(filler, node, filled);
  case TEMPLATE_CASE: return fill_case(filler, node, filled);
  case TEMPLATE_EACH: break; /* Its list fills it. */
  }
  abort();
}

bool template_to_json(const Template *template, const Scope *scope, cJSON **filled, Error *error) {
  *filled = NULL;
  return fill(&(Filler){.scope = scope, .error = error}, template, filled);
}

void text_add_joined(Text *text, const cJSON *filled, const char *joint) {
  if (!filled) return;
  const char *before = text->length ? joint : "";
  if (cJSON_IsArray(filled)) {
    const cJSON *part;
    cJSON_ArrayForEach (part, filled) text_add_joined(text, part, joint);
  } else if (cJSON_IsNumber(filled)) {
    text_add(text, "%s", before);
    text_add_value(text, (Value){.number = filled->valuedouble}, (ValueFormat){0});
  } else if (cJSON_IsString(filled) && *filled->valuestring) {
    text_add(text, "%s%s", before, filled->valuestring);
  }
}

bool template_to_text(const Template *template, const Scope *scope, const char *joint, Text *text,
                      Error *error) {
  cJSON *filled;
  if (!template_to_json(template, scope, &filled, error)) return false;
  text_add_joined(text, filled, joint);
  cJSON_Delete(filled);
  return true;
}

bool template_fill(const cJSON *json, const Scope *scope, const char *kept, cJSON **filled,
                   Error *error) {
  *filled = NULL;
  Arena arena = {0};
  const Template *template;
  bool ok = template_parse(json, (TemplateOptions){.kept = kept}, &arena, &template, error) &&
            template_to_json(template, scope, filled, error);
  arena_free(&arena);
  return ok;
}
