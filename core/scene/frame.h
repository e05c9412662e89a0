/* Stepping through a finished, seekable scene. A frame is all that is needed to draw one step.
 *
 * schemas/frame.schema.json describes the outline and the frames. */
#pragma once

#include "core/scene/scene.h"

typedef struct {
  int grain;
  uint64_t step;
} Position;

/* outline.c: what holds for every step: knobs, grains, history, the question and its answer. */
cJSON *scene_outline(Scene *scene, Error *error);

/* frame.c */
cJSON *scene_frame(Scene *scene, Position position, Error *error);

/* blank.c: the first frame, with nothing in its tables and bars but what the question gives. */
cJSON *scene_blank_frame(Scene *scene, int grain, Error *error);

/* caption.c. Each adds to `caption`. The second is for a scene that stands at the position already,
 * and is given the variants' states there. */
bool scene_caption(Scene *scene, Position position, Text *caption, Error *error);
bool scene_caption_of(const Scene *scene, Position position, const cJSON *states, Text *caption,
                      Error *error);

/* steps.c */
uint64_t scene_steps(const Scene *scene, int grain); /* The last step's number. */
bool scene_find_grain(const Scene *scene, const char *name, int *grain, Error *error);

/* Moves every variant to the position, and returns a list of their states there. */
cJSON *scene_seek(Scene *scene, Position position, Error *error);

/* The step of another grain, or of the next switch. */
uint64_t scene_step_in(Scene *scene, Position position, int grain);
uint64_t scene_next_switch(Scene *scene, Position position);

/* The step nearest to a time: in this grain if that is within the tolerance, or else in any. */
Position scene_step_near(Scene *scene, int grain, Time time, Time tolerance);
