/* A point is one experiment at one setting of its parameters: one row of the results file.
 *
 * The probe visits each point several times in a run. A visit starts fresh tasks, and takes a few
 * samples. */
#pragma once

#include "core/util/json.h"
#include "probe/experiments.h"
#include "probe/pass.h"
#include "probe/system.h"

typedef enum { PEER_PROCESS, PEER_THREAD } Peer;
typedef enum { PLACEMENT_SAME, PLACEMENT_CROSS, PLACEMENT_FREE } Placement;
typedef enum { CHANNEL_PIPE, CHANNEL_CONDVAR } Channel;
typedef enum { WORKLOAD_COMPUTE, WORKLOAD_SLEEP, WORKLOAD_PIPE, WORKLOAD_YIELD } Workload;
typedef enum { COMPANY_NONE, COMPANY_COMPUTE, COMPANY_MEMORY } Company;

enum { VISIT_MAX_SAMPLES = 8 };

/* What one visit found. */
typedef struct {
  double samples_ns[VISIT_MAX_SAMPLES];
  double companion_ns[VISIT_MAX_SAMPLES];
  Switches switches;
  long operations;     /* The round trips or passes in which those switches were counted. */
  bool policy_refused; /* The tasks could not be made to keep strict turns. */
  int64_t watched_ns;  /* The time over which the visit was watched (watch.h). */
  int64_t lost_ns;     /* The part of it in which the tasks were kept from a CPU. */
} Visit;

typedef struct {
  Experiment experiment;
  int tasks;
  size_t bytes; /* Each task's buffer is so many bytes, or else a line in each of so many pages. */
  size_t pages;
  Pattern pattern;
  Access access;
  Peer peer;
  Placement placement;
  Channel channel;
  Workload workload;
  Company company;
  bool flush;
  long sleep_ns; /* Before each pass. */

  /* The effort to spend. */
  int planned_visits; /* Zero asks for one in every round. */
  int phase;          /* Points with the same phase and visits are measured in the same rounds. */
  int samples_per_visit;
  int warm_up_passes;
  int batch;             /* The operations in one timed interval, where there is no buffer. */
  int passes_per_sample; /* More than one where a pass is too short for the clock. */

  Visit *visits;
  size_t visit_count;
} Point;

static inline int point_timed_passes(const Point *point) {
  return point->samples_per_visit * point->passes_per_sample;
}

size_t point_lines(const Point *point, size_t line_bytes); /* Those that one pass touches. */

/* Everything that the visits found, put together. */
typedef struct {
  double *samples_ns;
  double *companion_ns;
  size_t count;
  Switches switches;
  long operations;
  bool policy_refused;
} Samples;

Samples point_samples(const Point *point);
void samples_free(Samples *samples);

cJSON *point_params(const Point *point);
cJSON *point_row(const Point *point, bool switches_counted);
