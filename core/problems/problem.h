/* One problem: a finished scene's question in full, with its key and its working. */
#pragma once

#include "core/scene/scene.h"

/* A Problem of schemas/problems.schema.json. The scene must be seekable, and `settings` are those
 * that it was opened with. */
cJSON *problem_from(Scene *scene, const cJSON *settings, Error *error);
