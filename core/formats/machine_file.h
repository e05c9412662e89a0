/* A machine as JSON (docs/machines.md). Presets are in data/machines. */
#pragma once

#include "core/hardware/machine.h"
#include "core/util/json.h"

bool machine_read(const cJSON *json, Machine *machine, Error *error);

/* The textbook machine with a preset (by name), or an object's fields, laid over it. */
cJSON *machine_describe(const cJSON *choice, Error *error);
