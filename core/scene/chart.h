/* The plan of a chart: which knob to sweep, and what to plot at each of its stops.
 *
 *   {"title", "knob", "stops", "y": {"label", "unit", "log"},
 *    "series": [{"label", "value", "colour", "dashed"}]}
 *
 * Only each series' value is a template. curve.h carries a plan out. */
#pragma once

#include "core/scene/knob.h"
#include "core/scene/scene.h"
#include "core/template/template.h"

enum { MAX_CHART_SERIES = 8, MAX_CHART_STOPS = 16 };

typedef struct {
  const char *label;
  const Template *value;
  const cJSON *colour; /* A number, or NULL. */
  bool dashed;
} ChartSeries;

/* Its pointers lead into the plan's JSON, into the scene's, and into the arena. */
typedef struct {
  const char *title;
  Knob knob;
  const cJSON *stops; /* A list, or NULL for the knob's own. */
  const char *y_label;
  const char *y_unit;
  bool y_log;
  ChartSeries series[MAX_CHART_SERIES];
  int series_count;
} ChartPlan;

typedef struct {
  const Scene *scene; /* Whose knobs and names the plan may use. */
  const FilePlace *place;
  Arena *arena;
  Warnings *warnings;
} ChartReader;

bool chart_plan_read(const ChartReader *reader, const cJSON *json, ChartPlan *plan, Error *error);

/* Reads each of the scene's own "charts", for its errors and warnings. */
bool charts_check(Scene *scene, Error *error);
