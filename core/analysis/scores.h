/* How far the model is from the measurements, over several sets of points (comparison_score).
 *
 * Two shortcuts that need no model are scored on the rings too. They show whether simulating the
 * caches is worth the trouble. */
#pragma once

#include "core/analysis/comparison.h"

bool score_is_shortcut(ScoreKind kind);
