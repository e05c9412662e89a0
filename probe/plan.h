/* Which points a run measures, in what order and how often, and why it leaves the others out. */
#pragma once

#include "probe/point.h"
#include "probe/topology.h"

enum { PLAN_MAX_BYTES = 128 * MIB }; /* Of all the buffers of one visit. */

typedef struct {
  bool quick;
  unsigned only; /* A bit for each Experiment, or 0 for all. */
} Scope;

/* The facts about the system that shape a plan. */
typedef struct {
  size_t page_bytes;
  int64_t clock_step_ns;
} Granularity;

typedef struct {
  Scope scope;
  const Topology *topology;
  Granularity granularity;
  int rounds;
  Point *points; /* Each baseline comes just before its tests. */
  size_t count;
  cJSON *skipped;
} Plan;

Plan plan_make(Scope scope, const Topology *topology, Granularity granularity);
void plan_free(Plan *plan);

/* Why the first experiment that was asked for is missing, or NULL. */
const char *plan_first_obstacle(const Plan *plan);

/* Spreads a point's visits evenly over the rounds. */
bool plan_visits(const Plan *plan, const Point *point, int round);

/* Adds a point, unless its experiment was left out or this machine cannot run it. */
void plan_add(Plan *plan, Point point);

/* Lists rows as skipped, if their experiment was wanted. It takes over `params`. */
void plan_skip(Plan *plan, Experiment experiment, cJSON *params, const char *reason);
