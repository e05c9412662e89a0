/* Says what is wrong with text that is not one JSON object, for json_parse.c.
 *
 * cJSON reports only roughly where it gave up. Most faults are one of a few slips, which come from
 * writing JSON as if it were JavaScript or Python, or from copying it out of a word processor.
 * These are named, with their line and column. `text` is always the whole file. */
#pragma once

#include "core/util/error.h"

void json_explain_no_object(const char *text, Error *error);

/* cJSON began at `object` and gave up at `stop`. */
void json_explain_syntax(const char *text, const char *object, const char *stop, Error *error);

/* The object ended at `end`, and more JSON stands at `surplus`. */
void json_explain_surplus(const char *text, const char *end, const char *surplus, Error *error);

/* Given a string's opening quote, returns what follows its closing one, or the end of the text. */
const char *json_string_end(const char *quote);
