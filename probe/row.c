#include "probe/row.h"

#include <math.h>

/* Short times keep a tenth of a nanosecond, since they are means. */
static double rounded_ns(double ns) { return ns < 1000 ? round(ns * 10) / 10 : round(ns); }

static void add_visit(Samples *samples, const Visit *visit, int count) {
  for (int i = 0; i < count; i++) {
    samples->samples_ns[samples->count] = rounded_ns(visit->samples_ns[i]);
    samples->companion_ns[samples->count] = round(visit->companion_ns[i]);
    samples->count++;
  }
  samples->switches.voluntary += visit->switches.voluntary;
  samples->switches.involuntary += visit->switches.involuntary;
  samples->operations += visit->operations;
  if (visit->policy_refused) samples->policy_refused = true;
}

Samples point_samples(const Point *point) {
  size_t most = point->visit_count * (size_t)point->samples_per_visit;
  Samples samples = {.samples_ns = allocate(most, sizeof(double)),
                     .companion_ns = allocate(most, sizeof(double))};
  for (size_t i = 0; i < point->visit_count; i++)
    add_visit(&samples, &point->visits[i], point->samples_per_visit);
  return samples;
}

void samples_free(Samples *samples) {
  free(samples->samples_ns);
  free(samples->companion_ns);
}

static void add_switches(cJSON *row, const ExperimentKind *kind, const Samples *samples) {
  Switches switches = samples->switches;
  if (kind->splits_switches) {
    cJSON_AddNumberToObject(row, "voluntary", (double)switches.voluntary);
    cJSON_AddNumberToObject(row, "involuntary", (double)switches.involuntary);
  } else if (samples->operations > 0) {
    double each = (double)(switches.voluntary + switches.involuntary) / (double)samples->operations;
    cJSON_AddNumberToObject(row, "switches_per_sample", round(each * 100) / 100);
  }
}

static void add_times(cJSON *row, const char *key, const double *times_ns, size_t count) {
  cJSON_AddItemToObject(row, key, cJSON_CreateDoubleArray(times_ns, (int)count));
}

cJSON *point_row(const Point *point, bool switches_counted) {
  const ExperimentKind *kind = &experiments[point->experiment];
  cJSON *row = cJSON_CreateObject();
  cJSON_AddStringToObject(row, "experiment", kind->name);
  cJSON_AddItemToObject(row, "params", point_params(point));
  if (point->batch > 0) cJSON_AddNumberToObject(row, "batch", point->batch);
  if (point->passes_per_sample > 1)
    cJSON_AddNumberToObject(row, "passes_per_sample", point->passes_per_sample);
  if (point->sleep_ns > 0) cJSON_AddNumberToObject(row, "sleep_ns", (double)point->sleep_ns);

  Samples samples = point_samples(point);
  if (samples.policy_refused) cJSON_AddFalseToObject(row, "strict_turns");
  if (switches_counted) add_switches(row, kind, &samples);
  if (kind->companion) add_times(row, kind->companion, samples.companion_ns, samples.count);
  add_times(row, "samples_ns", samples.samples_ns, samples.count);
  samples_free(&samples);
  return row;
}
