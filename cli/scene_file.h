/* What the commands that take a scene have in common. */
#pragma once

#include "core/util/json.h"
#include "core/util/warnings.h"

/* The built-in scene of that name, or else the scenario file. */
cJSON *load_scene(const char *name, Error *error);

/* Adds the KNOB=VALUE of a --set to the settings. Returns whether it had that form. */
bool add_setting(cJSON *settings, char *argument);

void print_warnings(const Warnings *warnings);
