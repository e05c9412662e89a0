/* A scene's knobs: choices, quantities and texts. Every scene also has `seed` and `machine`.
 *
 * `knobs` is always the scene's list of them, or NULL. Once knobs_check has passed it, only a
 * setting can be wrong. */
#pragma once

#include "core/util/json.h"
#include "core/util/warnings.h"

bool knobs_check(const cJSON *knobs, Warnings *warnings, Error *error);

/* Fails if a key of `settings` is not the name of a knob. */
bool knobs_check_keys(const cJSON *knobs, const cJSON *settings, Error *error);

/* Every knob's value: its setting if there is one, checked, or else its default. `scene` is the
 * whole file, since the seed's default is a field of its own. */
cJSON *knobs_read(const cJSON *scene, const cJSON *settings, Error *error);

/* Each knob with its value, and the stops that a control or a sweep should offer. */
cJSON *knobs_describe(const cJSON *knobs, const cJSON *values);

/* Replaces the text of each table knob with its list of rows, which is how templates see it. */
void knobs_unfold_tables(const cJSON *knobs, cJSON *values);
