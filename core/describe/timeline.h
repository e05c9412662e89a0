/* A window of a timeline as JSON, for the views to draw. Like the timeline, it knows nothing of the
 * simulator. schemas/frame.schema.json describes every field. */
#pragma once

#include "core/timeline/timeline.h"
#include "core/util/json.h"

enum { SHOWN_TASKS = 26 };

typedef struct {
  Time from, to;
  Time until; /* Nothing is told of what comes after this. */
  int columns;
} Window;

cJSON *describe_timeline(const Timeline *timeline, Window window);
