#include "core/scene/curve.h"

#include "core/scene/knobs.h"
#include "core/template/template.h"
#include <string.h>

enum { MAX_POINTS_SWEPT = 16, MAX_SERIES = 8 };

static void choose_stops(Curve *curve, const cJSON *knob) {
  const cJSON *given = cJSON_GetObjectItem(curve->plan, "stops");
  const cJSON *all = cJSON_IsArray(given) ? given : cJSON_GetObjectItem(knob, "stops");
  int count = cJSON_GetArraySize(all), stride = (count - 1) / MAX_POINTS_SWEPT + 1, index = 0;
  curve->stops = cJSON_CreateArray();
  for (const cJSON *stop = all->child; stop; stop = stop->next, index++)
    if (index % stride == 0 || !stop->next)
      cJSON_AddItemToArray(
          curve->stops,
          cJSON_Duplicate(all == given ? stop : cJSON_GetObjectItem(stop, "value"), false));
  curve->stop = curve->stops->child;
}

/* The words on each choice's button. */
static cJSON *category_labels(const cJSON *stops, const cJSON *knob) {
  cJSON *labels = cJSON_CreateArray();
  const cJSON *stop, *choice;
  cJSON_ArrayForEach (stop, stops) {
    const char *value = cJSON_IsString(stop) ? stop->valuestring : "", *label = value;
    cJSON_ArrayForEach (choice, cJSON_GetObjectItem(knob, "stops"))
      if (strcmp(json_text(choice, "value", ""), value) == 0)
        label = json_text(choice, "label", value);
    cJSON_AddItemToArray(labels, cJSON_CreateString(label));
  }
  return labels;
}

static void start_chart(Curve *curve, const cJSON *knob) {
  const cJSON *value = cJSON_GetObjectItem(knob, "value"),
              *y = cJSON_GetObjectItem(curve->plan, "y"), *item;
  cJSON *chart = curve->chart = cJSON_CreateObject(), *x = cJSON_AddObjectToObject(chart, "x");
  cJSON *series = cJSON_AddArrayToObject(chart, "series"),
        *axis = cJSON_AddObjectToObject(chart, "y");
  PUT(chart, {"title", .text = json_text(curve->plan, "title", "")});
  PUT(x, {"label", .text = json_text(knob, "label", "")},
      {"unit", .text = json_text(knob, "unit", "count")});
  cJSON_AddBoolToObject(x, "log", cJSON_IsTrue(cJSON_GetObjectItem(knob, "log")));
  const char *const *units = WORDS("count", "ns", "bytes", "fraction", "ratio");
  PUT(axis, {"label", .text = json_text(y, "label", "")},
      {"unit", .text = units[MAX(find_word(units, json_text(y, "unit", "")), 0)]});
  cJSON_AddBoolToObject(axis, "log", cJSON_IsTrue(cJSON_GetObjectItem(y, "log")));
  if (cJSON_IsNumber(value))
    PUT(json_append_object(cJSON_AddArrayToObject(chart, "marks")), {"x", value->valuedouble},
        {"label", .text = "shown above"});
  else
    cJSON_AddItemToObject(x, "categories", category_labels(curve->stops, knob));
  cJSON_ArrayForEach (item, cJSON_GetObjectItem(curve->plan, "series")) {
    cJSON *line = json_append_object(series);
    const cJSON *colour = cJSON_GetObjectItem(item, "colour");
    PUT(line, {"label", .text = json_text(item, "label", "")},
        {"style", .text = !cJSON_IsNumber(value)                              ? "bars"
                          : cJSON_IsTrue(cJSON_GetObjectItem(item, "dashed")) ? "dashed"
                                                                              : "joined"});
    if (cJSON_IsNumber(colour)) PUT(line, {"color", MAX(colour->valueint, -1)});
    cJSON_AddArrayToObject(line, "points");
  }
}

Curve *curve_new(const Scene *scene, const cJSON *plan, Error *error) {
  cJSON *knobs = knobs_describe(cJSON_GetObjectItem(scene->json, "knobs"), scene->knobs);
  const cJSON *knob = scope_find(&(Scope){knobs}, json_text(plan, "knob", "")),
              *series = cJSON_GetObjectItem(plan, "series");
  Curve *curve = NULL;
  if (!cJSON_GetArraySize(cJSON_GetObjectItem(knob, "stops"))) {
    error_set(error, "charts: knob: must name a knob with a range or choices");
  } else if (!cJSON_IsArray(series) || cJSON_GetArraySize(series) > MAX_SERIES) {
    error_set(error, "charts: series: must be a list of at most %d", MAX_SERIES);
  } else {
    curve = allocate(1, sizeof *curve);
    *curve = (Curve){cJSON_Duplicate(scene->json, true), cJSON_Duplicate(scene->knobs, true),
                     cJSON_Duplicate(plan, true)};
    cJSON_AddItemToObject(curve->settings, "machine", cJSON_Duplicate(scene->machine, true));
    choose_stops(curve, knob);
    start_chart(curve, knob);
    curve->done = !curve->stop;
  }
  cJSON_Delete(knobs);
  return curve;
}

static bool add_points(Curve *curve, Error *error) {
  const Scene *scene = curve->scene;
  const cJSON *x = cJSON_GetObjectItem(scene->knobs, json_text(curve->plan, "knob", "")), *item;
  cJSON *line = cJSON_GetObjectItem(curve->chart, "series")->child;
  SceneScope scope;
  cJSON_ArrayForEach (item, cJSON_GetObjectItem(curve->plan, "series")) {
    cJSON *y;
    if (!template_fill(cJSON_GetObjectItem(item, "value"),
                       scene_scope(scene, scene->results, scene->selected, &scope), NULL, &y,
                       error))
      return fail_in(error, "charts: value");
    if (cJSON_IsNumber(y))
      PUT(json_append_object(cJSON_GetObjectItem(line, "points")),
          {"x", cJSON_IsNumber(x) ? x->valuedouble : curve->finished}, {"y", y->valuedouble});
    cJSON_Delete(y);
    line = line->next;
  }
  return true;
}

bool curve_advance(Curve *curve, uint64_t budget, Error *error) {
  if (curve->done) return true;
  if (!curve->scene) {
    json_set(curve->settings, json_text(curve->plan, "knob", ""),
             cJSON_Duplicate(curve->stop, false));
    curve->scene = scene_new(curve->json, curve->settings, (RunOptions){0}, error);
  }
  if (!curve->scene || !scene_advance(curve->scene, budget, error)) return false;
  if (!curve->scene->done) return true;
  if (!add_points(curve, error)) return false;
  scene_free(curve->scene);
  curve->scene = NULL;
  curve->finished++;
  curve->done = !(curve->stop = curve->stop->next);
  return true;
}

void curve_free(Curve *curve) {
  if (!curve) return;
  cJSON *owned[] = {curve->json, curve->settings, curve->plan, curve->stops, curve->chart};
  for (size_t i = 0; i < COUNT(owned); i++) cJSON_Delete(owned[i]);
  scene_free(curve->scene);
  free(curve);
}
