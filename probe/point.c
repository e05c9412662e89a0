#include "probe/point.h"

#include <math.h>

size_t point_lines(const Point *point, size_t line_bytes) {
  return point->pages > 0 ? point->pages : point->bytes / line_bytes;
}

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

static void add_choice(cJSON *params, const char *key, const char *const *words, unsigned index) {
  cJSON_AddStringToObject(params, key, words[index]);
}

cJSON *point_params(const Point *point) {
  unsigned by = experiments[point->experiment].params;
  cJSON *params = cJSON_CreateObject();
  if (by & BY_PEER) add_choice(params, "peer", WORDS("process", "thread"), point->peer);
  if (by & BY_COMPANY)
    add_choice(params, "company", WORDS("none", "compute", "memory"), point->company);
  if (by & BY_PLACEMENT)
    add_choice(params, "placement", WORDS("same", "cross", "free"), point->placement);
  if (by & BY_CHANNEL) add_choice(params, "channel", WORDS("pipe", "condvar"), point->channel);
  if (by & BY_WORKLOAD)
    add_choice(params, "workload", WORDS("compute", "sleep", "pipe", "yield"), point->workload);
  if (by & BY_THREADS) cJSON_AddNumberToObject(params, "threads", point->tasks);
  if (by & BY_TASKS) cJSON_AddNumberToObject(params, "tasks", point->tasks);
  if (by & BY_SIZE) {
    if (point->bytes > 0) cJSON_AddNumberToObject(params, "bytes", (double)point->bytes);
    if (point->pages > 0) cJSON_AddNumberToObject(params, "pages", (double)point->pages);
  }
  if (by & BY_PASS) {
    add_choice(params, "pattern", WORDS("chase", "sequential"), point->pattern);
    add_choice(params, "access", WORDS("read", "write"), point->access);
  }
  if (by & BY_FLUSH) cJSON_AddBoolToObject(params, "flush", point->flush);
  return params;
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
