/* What `switchlab compare` prints for a person to read. */
#pragma once

#include "core/analysis/comparison.h"
#include <math.h>

void print_comparison(const Comparison *comparison, bool every_point);
void print_class(const cJSON *class); /* From class_json. */

/* Other benchmarks' rows, each beside the nearest measurement of `results`, which may be NULL. */
void print_benchmarks(const cJSON *benchmarks, const Results *results);

/* A figure that is not known is a dash. */
static inline Label time_or_dash(double ns) { return isnan(ns) ? (Label){"-"} : format_time(ns); }
static inline Label percent_or_dash(double share) {
  return isfinite(share) ? format_percent(share) : (Label){"-"};
}
