/* The machine view's content: a comparison told as charts, each with one computed sentence.
 *
 * Charts are written in the form that schemas/frame.schema.json draws, and
 * schemas/report.schema.json gives the types of the rest. A point's "id" is its index in
 * comparison_points. The caller deletes each result. */
#pragma once

#include "core/analysis/comparison.h"

/* Call it at any stage: predictions appear as they are made. `benchmarks` is NULL, or the list that
 * `switchlab explain` reads from perf bench or lat_ctx. */
cJSON *report_json(const Comparison *comparison, const cJSON *benchmarks);

/* The ledger behind one prediction, and the scenario that makes it. */
cJSON *report_point(const Comparison *comparison, size_t point);

/* A few measured curves, each a chart of one series, for laying machines over each other. */
cJSON *report_curves(const Comparison *comparison, const char *label);

/* A chart for each headline figure of class_json: every machine, by group. */
cJSON *report_distributions(const cJSON *class);
