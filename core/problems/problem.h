/* One problem: a finished scene's question in full, with its key and its working. */
#pragma once

#include "core/scene/scene.h"

/* A Problem of schemas/problems.schema.json. The scene must be seekable. */
cJSON *problem_from(Scene *scene, Error *error);
