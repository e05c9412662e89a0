/* Checking every template of a scene, in every branch, before anything runs.
 *
 * A name passes if it exists at some setting of the knobs. Which tasks and variants there are, and
 * which definitions, may depend on the knobs, so their names come from all branches of the fields
 * that declare them. The names within a state come from describing a real one. That takes a run,
 * which takes the run's fields, so there are two stages. Both add to the scene's warnings. */
#pragma once

#include "core/scene/scene.h"

/* check_setup.c: variants, references, "let" and the run's fields, which see only the knobs. */
bool scene_check_setup(Scene *scene, Error *error);

/* check_story.c: all that also sees the state. The variants' runs must exist, but need not have
 * started. */
bool scene_check_story(Scene *scene, Error *error);
