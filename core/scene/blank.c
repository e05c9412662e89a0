/* A frame for a student to fill in: the scene's start, without the figures that it would work out.
 * They are taken out here, so that no view can show one by mistake. */
#include "core/scene/frame.h"

#include <string.h>

static void empty_bars(cJSON *bars) {
  cJSON *row;
  cJSON_ArrayForEach (row, cJSON_GetObjectItem(bars, "rows")) {
    json_set(row, "value", cJSON_CreateNumber(0));
    json_set(row, "text", cJSON_CreateString(""));
    cJSON_DeleteItemFromObject(row, "max");
    cJSON_DeleteItemFromObject(row, "tip");
  }
}

/* The table's first columns may hold what the question gives, and those stay. */
static void empty_table(cJSON *table) {
  const cJSON *given = cJSON_GetObjectItem(table, "given");
  int kept = given ? MAX(given->valueint, 0) : 0;
  cJSON *row;
  cJSON_ArrayForEach (row, cJSON_GetObjectItem(table, "rows")) {
    cJSON *cells = cJSON_GetObjectItem(row, "cells");
    for (cJSON *cell = cJSON_GetArrayItem(cells, kept); cell; cell = cell->next)
      cJSON_SetValuestring(cell, "");
    cJSON_DeleteItemFromObject(row, "marked");
  }
}

cJSON *scene_blank_frame(Scene *scene, int grain, Error *error) {
  cJSON *frame = scene_frame(scene, (Position){.grain = grain, .step = 0}, error);
  cJSON *state;
  cJSON_ArrayForEach (state, cJSON_GetObjectItem(frame, "variants")) {
    cJSON *view;
    cJSON_ArrayForEach (view, cJSON_GetObjectItem(state, "views")) {
      const char *kind = json_text(view, "view", "");
      if (strcmp(kind, "bars") == 0) empty_bars(view);
      if (strcmp(kind, "table") == 0) empty_table(view);
    }
  }
  return frame;
}
