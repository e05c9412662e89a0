/* Filling named values into a scene's JSON.
 *
 * In a string, "{expression}" or "{expression:format}" is replaced. A string that is one bare
 * expression becomes that number or text. {"if": expression, "then": …, "else": …} and
 * {"case": expression, "a": …, "else": …} become one branch, or nothing. */
#pragma once

#include "core/template/expression.h"

enum { TEMPLATE_MAX_FILLED_BYTES = MIB }; /* What all of one template's expressions may give. */

/* `*filled` is NULL for nothing. A member named `kept` is copied as it is, to be filled later. */
bool template_fill(const cJSON *template, const Scope *scope, const char *kept, cJSON **filled,
                   Error *error);

/* The same, as text: the members of an array are joined with `joint`. */
bool template_text(const cJSON *template, const Scope *scope, const char *joint, Text *text,
                   Error *error);
