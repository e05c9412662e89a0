/* A scene's "problems": how its knobs are drawn, and which of the draws make good problems.
 *
 *   "problems": {
 *     "let":   {"n": {"min": 2, "max": 9}},
 *     "knobs": {"forget": ["tmp", "acc"], "program-a": "load {n}, square, add"},
 *     "keep":  ["{totals.first_wrong}"]
 *   }
 *
 * Each name is drawn in turn, and may use those before it. A list gives one of its members, a range
 * gives one of its steps, and anything else stands for itself. docs/homework.md is the format. */
#pragma once

#include "core/scene/definitions.h"
#include "core/scene/scene.h"

typedef struct {
  Arena arena;
  Definitions lets;
  Definitions knobs;
  const Template *keep;
} Recipe;

cJSON *scenes_with_problems(void); /* The names of the built-in ones. */

/* Start from {0}. The recipe refers to the scene, which need not have been run. */
bool recipe_read(Recipe *recipe, Scene *scene, Error *error);
void recipe_free(Recipe *recipe);

/* Draws the settings of one problem. A knob that is in `fixed` has that value instead. */
cJSON *recipe_draw(const Recipe *recipe, const cJSON *fixed, uint64_t *random, Error *error);

/* Whether a finished run meets every condition of "keep". */
bool recipe_keeps(const Recipe *recipe, const Scene *scene, bool *keeps, Error *error);
