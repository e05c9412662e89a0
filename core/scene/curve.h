/* Sweeping a knob into a chart: the scene is run once for each stop. */
#pragma once

#include "core/scene/scene.h"

typedef struct {
  cJSON *json;     /* The scene's. */
  cJSON *settings; /* Its knobs, with the swept one at the current stop. */
  cJSON *plan;
  const char *knob; /* The name of the swept one. */
  Arena arena;
  const struct Template **values; /* Of each series. */
  cJSON *stops;
  cJSON *chart;      /* A ChartSpec of schemas/frame.schema.json. */
  const cJSON *stop; /* The current one. */
  Scene *scene;      /* At the current stop, once it has been opened. */
  int finished;      /* How many stops. */
  bool done;
} Curve;

/* chart.h describes a plan. Copies its arguments. */
Curve *curve_new(const Scene *scene, const cJSON *plan, Error *error);
bool curve_advance(Curve *curve, uint64_t budget, Error *error);
void curve_free(Curve *curve);
