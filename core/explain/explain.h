/* A reading, judged, priced and put into words: what `switchlab explain --json` prints and the page
 * draws. schemas/explanation.schema.json describes it. */
#pragma once

#include "core/explain/price.h"
#include "core/explain/reading.h"

cJSON *explain(const Reading *reading, const Price *price); /* The caller deletes it. */
