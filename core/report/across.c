/* A few of one machine's curves, for laying over other machines'. */
#include "core/report/curve.h"

typedef struct {
  const char *title;
  Axis x, y;
  Curve curve;
} Overlay;

/* The page merges the series of several machines, and gives each machine a colour. */
static cJSON *overlay_spec(const Source *source, const Overlay *overlay, const char *label) {
  Plot plot = plot_begin(source, overlay->title, overlay->x, overlay->y);
  Series series = {label, COLOR_A, STYLE_JOINED};
  size_t count;
  const Point **points = curve_points(source, overlay->curve, &count);
  for (size_t i = 0; i < count; i++) {
    int x = point_coordinate(points[i], overlay->curve.along);
    plot_summary(&plot, series, x, points[i]->measurement->ns, points[i]->accesses);
  }
  free(points);
  return plot.spec;
}

cJSON *report_curves(const Comparison *comparison, const char *label) {
  Axis working_set = {"Working set", AXIS_BYTES, .log = true};
  Axis line_time = {"Time per line", AXIS_NS, .log = true};
  Setup alone = {.experiment = EXPERIMENT_SOLO};
  Setup ring = {.experiment = EXPERIMENT_RING, .tasks = 4};
  Setup tlb_ring = {.experiment = EXPERIMENT_TLB_RING, .pages = 128, .peer = PEER_PROCESS};
  Setup moved = {.experiment = EXPERIMENT_MIGRATE, .access = PARAM_WRITE};
  const Overlay overlays[] = {
      {.title = "Random reads, alone",
       .x = working_set,
       .y = line_time,
       .curve = {alone, ALONG_BYTES}},
      {.title = "Random reads, 4 processes taking turns",
       .x = working_set,
       .y = line_time,
       .curve = {ring, ALONG_BYTES}},
      {.title = "Processes of 128 pages taking turns",
       .x = {"Processes"},
       .y = {"Time per page", AXIS_NS},
       .curve = {tlb_ring, ALONG_TASKS}},
      {.title = "Random writes after a move",
       .x = working_set,
       .y = line_time,
       .curve = {moved, ALONG_BYTES}},
  };
  Source source = source_of(comparison, NULL);
  cJSON *specs = cJSON_CreateArray();
  for (size_t i = 0; i < COUNT(overlays); i++)
    cJSON_AddItemToArray(specs, overlay_spec(&source, &overlays[i], label));
  return specs;
}
