/* What `switchlab run` prints for people. */
#pragma once

#include "core/scene/scene.h"

/* One variant's final state: its totals, where the time went, and a table of its tasks. */
void print_state(const cJSON *state);

void print_knobs(const Scene *scene);
