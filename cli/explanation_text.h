/* An explanation, as core/explain/explain.h gives it, laid out for a terminal. */
#pragma once

#include "core/util/json.h"

char *explanation_text(const cJSON *explanation); /* The caller frees it. */
