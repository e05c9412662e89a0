#include "core/scene/curve.h"

#include "core/scene/chart.h"

enum { GREY = -1 }; /* The colour that belongs to no task. */

/* Each stop takes a whole run, so a long list is thinned evenly. Both of its ends are kept. */
static cJSON *thin(const cJSON *all) {
  int stride = (cJSON_GetArraySize(all) - 1) / MAX_CHART_STOPS + 1;
  cJSON *stops = cJSON_CreateArray();
  int index = 0;
  const cJSON *stop;
  cJSON_ArrayForEach (stop, all) {
    if (index % stride == 0 || !stop->next)
      cJSON_AddItemToArray(stops, cJSON_Duplicate(stop, false));
    index++;
  }
  return stops;
}

static cJSON *choose_stops(const ChartPlan *plan, const cJSON *current) {
  if (plan->stops) return thin(plan->stops);
  cJSON *labelled = knob_stops(&plan->knob, current);
  cJSON *values = cJSON_CreateArray();
  cJSON *stop;
  cJSON_ArrayForEach (stop, labelled)
    cJSON_AddItemToArray(values, cJSON_DetachItemFromObject(stop, "value"));
  cJSON *stops = thin(values);
  cJSON_Delete(values);
  cJSON_Delete(labelled);
  return stops;
}

/* The words on each choice's button. */
static cJSON *category_labels(const Knob *knob, const cJSON *stops) {
  cJSON *labels = cJSON_CreateArray();
  const cJSON *stop;
  cJSON_ArrayForEach (stop, stops) {
    Error reported_when_swept;
    cJSON *value = knob_value(knob, stop, &reported_when_swept);
    const char *choice = value ? value->valuestring : "";
    cJSON_AddItemToArray(labels, cJSON_CreateString(json_text(knob->choices, choice, choice)));
    cJSON_Delete(value);
  }
  return labels;
}

static cJSON *add_axis(cJSON *chart, const char *key, const char *label, const char *unit,
                       bool log) {
  cJSON *axis = cJSON_AddObjectToObject(chart, key);
  PUT(axis, {"label", .text = label}, {"unit", .text = unit});
  cJSON_AddBoolToObject(axis, "log", log);
  return axis;
}

static const char *style_of(const ChartSeries *series, const Knob *knob) {
  if (knob->kind == KNOB_CHOICE) return "bars";
  return series->dashed ? "dashed" : "joined";
}

/* The chart with its axes and series, but no points yet. */
static cJSON *empty_chart(const ChartPlan *plan, const cJSON *stops, const cJSON *current) {
  const Knob *knob = &plan->knob;
  cJSON *chart = cJSON_CreateObject();
  PUT(chart, {"title", .text = plan->title});
  cJSON *x = add_axis(chart, "x", knob->label, unit_names[knob->range.unit], knob->log);
  add_axis(chart, "y", plan->y_label, plan->y_unit, plan->y_log);
  if (knob->kind == KNOB_CHOICE) {
    cJSON_AddItemToObject(x, "categories", category_labels(knob, stops));
  } else {
    cJSON *mark = json_append_object(cJSON_AddArrayToObject(chart, "marks"));
    PUT(mark, {"x", current->valuedouble}, {"label", .text = "shown above"});
  }
  cJSON *lines = cJSON_AddArrayToObject(chart, "series");
  for (int i = 0; i < plan->series_count; i++) {
    const ChartSeries *series = &plan->series[i];
    cJSON *line = json_append_object(lines);
    PUT(line, {"label", .text = series->label}, {"style", .text = style_of(series, knob)});
    if (series->colour) PUT(line, {"color", MAX(series->colour->valueint, GREY)});
    cJSON_AddArrayToObject(line, "points");
  }
  return chart;
}

static bool read_plan(Curve *curve, const Scene *scene, ChartPlan *plan, Error *error) {
  static const FilePlace place = {.key = "charts"};
  Warnings given_by_the_scene = {0};
  ChartReader reader = {
      .scene = scene, .place = &place, .arena = &curve->arena, .warnings = &given_by_the_scene};
  bool ok = chart_plan_read(&reader, curve->plan, plan, error);
  warnings_free(&given_by_the_scene);
  return ok;
}

Curve *curve_new(const Scene *scene, const cJSON *json, Error *error) {
  Curve *curve = allocate(1, sizeof *curve);
  curve->plan = cJSON_Duplicate(json, true);
  ChartPlan plan;
  if (!read_plan(curve, scene, &plan, error)) {
    curve_free(curve);
    return NULL;
  }
  curve->knob = json_text(curve->plan, "knob", "");
  curve->values = arena_allocate(&curve->arena, MAX_CHART_SERIES, sizeof(const Template *));
  for (int i = 0; i < plan.series_count; i++) curve->values[i] = plan.series[i].value;

  curve->json = cJSON_Duplicate(scene->json, true);
  curve->settings = cJSON_Duplicate(scene->knobs, true);
  if (scene->machine) json_set(curve->settings, "machine", cJSON_Duplicate(scene->machine, true));

  const cJSON *current = cJSON_GetObjectItem(scene->knobs, curve->knob);
  curve->stops = choose_stops(&plan, current);
  curve->chart = empty_chart(&plan, curve->stops, current);
  curve->stop = curve->stops->child;
  curve->done = !curve->stop;
  return curve;
}

/* A series has no point at a stop where its value is not a number. */
static bool add_points(Curve *curve, Error *error) {
  const Scene *scene = curve->scene;
  const cJSON *setting = cJSON_GetObjectItem(scene->knobs, curve->knob);
  double x = cJSON_IsNumber(setting) ? setting->valuedouble : curve->finished;
  SceneScope storage;
  const Scope *scope = scene_scope(scene, scene->results, scene->selected, &storage);
  const Template **value = curve->values;
  cJSON *line;
  cJSON_ArrayForEach (line, cJSON_GetObjectItem(curve->chart, "series")) {
    cJSON *y;
    if (!template_to_json(*value, scope, &y, error)) return false;
    if (cJSON_IsNumber(y))
      PUT(json_append_object(cJSON_GetObjectItem(line, "points")), {"x", x}, {"y", y->valuedouble});
    cJSON_Delete(y);
    value++;
  }
  return true;
}

static bool open_stop(Curve *curve, Error *error) {
  json_set(curve->settings, curve->knob, cJSON_Duplicate(curve->stop, false));
  curve->scene = scene_new(curve->json, curve->settings, (RunOptions){0}, error);
  return curve->scene != NULL;
}

static void close_stop(Curve *curve) {
  scene_free(curve->scene);
  curve->scene = NULL;
  curve->finished++;
  curve->stop = curve->stop->next;
  curve->done = !curve->stop;
}

bool curve_advance(Curve *curve, uint64_t budget, Error *error) {
  if (curve->done) return true;
  if (!curve->scene && !open_stop(curve, error)) return false;
  if (!scene_advance(curve->scene, budget, error)) return false;
  if (!curve->scene->done) return true;
  if (!add_points(curve, error)) return false;
  close_stop(curve);
  return true;
}

void curve_free(Curve *curve) {
  if (!curve) return;
  cJSON_Delete(curve->json);
  cJSON_Delete(curve->settings);
  cJSON_Delete(curve->plan);
  cJSON_Delete(curve->stops);
  cJSON_Delete(curve->chart);
  arena_free(&curve->arena);
  scene_free(curve->scene);
  free(curve);
}
