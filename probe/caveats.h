/* What a run left out, and what should make its reader careful, for the terminal. */
#pragma once

#include "core/util/json.h"

char *caveats_text(const cJSON *results); /* Whole lines, or "". The caller frees it. */
