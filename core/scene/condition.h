/* The "if" of a knob, or of a table knob's column: a figure shows it only while that holds. */
#pragma once

#include "core/util/json.h"

/* The expression, which is always true if none is given. */
static inline const char *condition_of(const cJSON *declaration) {
  return json_text(declaration, "if", "1");
}

/* `values` are those of all the knobs. */
bool condition_holds(const cJSON *declaration, const cJSON *values);
