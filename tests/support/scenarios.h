/* Seeded random scenarios: small machines, every kernel setting and every operation. */
#pragma once

#include "core/util/basics.h"

/* Each has a duration, and none deadlocks. The caller frees the text. */
char *random_scenario_text(uint64_t seed, bool flush);
