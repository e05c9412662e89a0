/* Templates: JSON with named values still to be filled in.
 *
 * In a string, "{expression}" or "{expression:format}" is replaced, and a string that is one bare
 * expression becomes that number or text. A choice becomes one of its branches, or nothing:
 *
 *   {"first": [{"when": expression, "say": …}, …, {"say": …}]}
 *   {"if": expression, "then": …, "else": …}
 *   {"case": expression, "a": …, "b": …, "else": …}
 *
 * In a list, {"each": list, "as": name, "say": …} stands for one member for each of another list's.
 *
 * A template is parsed once, which checks its syntax in every branch, and can then be filled in
 * any number of scopes:
 *
 *   Arena arena = {0};
 *   const Template *template;
 *   template_parse(json, (TemplateOptions){0}, &arena, &template, &error);
 *   template_to_text(template, scope, " ", &text, &error);
 *   arena_free(&arena);
 *
 * check.h checks its names before there is anything to fill in. */
#pragma once

#include "core/template/expression.h"
#include "core/template/place.h"

enum { TEMPLATE_MAX_FILLED_BYTES = MIB }; /* What all of one template's expressions may give. */

typedef struct Template Template; /* NULL is the template that gives nothing. */

typedef struct {
  const char *kept;       /* A member with this key is left as it is, to be filled later. */
  const FilePlace *place; /* Where the template stands, to begin its errors with. */
} TemplateOptions;

/* `json` may be NULL. The tree lives in the arena, and refers to `json` and to the place. */
bool template_parse(const cJSON *json, TemplateOptions options, Arena *arena,
                    const Template **template, Error *error);

/* `*filled` is NULL for nothing, and after an error. */
bool template_to_json(const Template *template, const Scope *scope, cJSON **filled, Error *error);

/* The same, added to `text` by text_add_joined. */
bool template_to_text(const Template *template, const Scope *scope, const char *joint, Text *text,
                      Error *error);

/* Adds a text, a number, or all those in a list, with `joint` before any that is not the first. */
void text_add_joined(Text *text, const cJSON *filled, const char *joint);

/* Parsing and filling in one call, for a template that is filled only once. */
bool template_fill(const cJSON *json, const Scope *scope, const char *kept, cJSON **filled,
                   Error *error);

/* A place that lasts as long as the arena does. */
const FilePlace *template_place(const FilePlace *outer, const char *key, int index, Arena *arena);
