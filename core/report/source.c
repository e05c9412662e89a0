#include "core/report/source.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

Source source_of(const Comparison *comparison, const cJSON *benchmarks) {
  Source source = {.comparison = comparison,
                   .results = comparison_results(comparison),
                   .benchmarks = benchmarks};
  source.points = comparison_points(comparison, &source.count);
  return source;
}

const Point *source_find(const Source *source, Setup setup) {
  const Measurement *measurement = results_find(source->results, setup);
  if (!measurement) return NULL;
  for (size_t i = 0; i < source->count; i++)
    if (source->points[i].measurement == measurement) return &source->points[i];
  return NULL;
}

double number_in(const cJSON *object, const char *key) {
  double value = json_value(object, key);
  return isfinite(value) ? value : NAN;
}

bool benchmark_is_from(const cJSON *figure, const char *tool) {
  if (isnan(number_in(figure, "ns"))) return false;
  return strncmp(json_text(figure, "tool", ""), tool, strlen(tool)) == 0;
}

const char *pattern_title(SetupPattern pattern) {
  return pattern == PARAM_CHASE ? "Random" : "Sequential";
}

const char *access_plural(SetupAccess access) { return access == PARAM_READ ? "reads" : "writes"; }
const char *peer_plural(Peer peer) { return peer == PEER_THREAD ? "threads" : "processes"; }

static void add_name(Text *name, Setup setup) {
  Label size = format_bytes(setup.bytes);
  Label details = setup_describe(setup);
  const char *pattern = setup.pattern == PARAM_CHASE ? "random" : "sequential";
  const char *access = access_plural(setup.access);
  switch (setup.experiment) {
  case EXPERIMENT_SOLO: text_add(name, "%s alone, %s %s", size.text, pattern, access); break;
  case EXPERIMENT_MIGRATE:
    text_add(name, "%s after a move, %s %s", size.text, pattern, access);
    break;
  case EXPERIMENT_RING:
  case EXPERIMENT_RING_FREE:
    text_add(name, "%d processes of %s, %s %s", setup.tasks, size.text, pattern, access);
    break;
  case EXPERIMENT_TLB_SOLO:
    text_add(name, "%d pages, %s", setup.pages, setup.flush ? "flushed" : "kept");
    break;
  case EXPERIMENT_FOOTPRINT: text_add(name, "%.40s after a bare round trip", details.text); break;
  case EXPERIMENT_TLB_RING:
    text_add(name, "%d %s of %d pages", setup.tasks, peer_plural(setup.peer), setup.pages);
    break;
  default:
    text_add(name, "%s", experiment_names[setup.experiment]);
    if (*details.text) text_add(name, ", %s", details.text);
  }
}

Label point_name(const Point *point) {
  Text text = {0};
  add_name(&text, point_setup(point));
  Label name;
  snprintf(name.text, sizeof name.text, "%s", text.data);
  free(text.data);
  return name;
}

/* One decimal place below ten, and none from there up. */
Label format_ratio(double ratio) {
  double rounded = ratio < 10 ? round(ratio * 10) / 10 : round(ratio);
  Label label;
  snprintf(label.text, sizeof label.text, "%.32s×", format_number(rounded).text);
  return label;
}

/* A large miss is given as a factor, since "80% too low" does not sound like five times. */
Label format_miss(double error) {
  const double large_miss = 0.5;
  double size = error_size(error);
  Label amount = size < large_miss ? format_percent(size) : format_ratio(1 + size);
  Label label;
  snprintf(label.text, sizeof label.text, "%.32s too %s", amount.text, error < 0 ? "low" : "high");
  return label;
}

Label format_share(double part, double whole) {
  double percent = round(100 * part / whole);
  return format_percent(percent / 100);
}

void sentence_add_time(Text *sentence, const char *what, double ns) {
  if (isnan(ns)) return;
  const char *opening = sentence->length == 0 ? "Here" : ";";
  text_add(sentence, "%s %s takes %s", opening, what, format_time(ns).text);
}
