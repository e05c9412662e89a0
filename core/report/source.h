/* What the report's charts are drawn from, and how its sentences name things. */
#pragma once

#include "core/report/report.h"
#include <math.h>

typedef struct {
  const Comparison *comparison;
  const Results *results;
  const Point *points;
  size_t count;
  const cJSON *benchmarks; /* Other tools' figures, or NULL. */
} Source;

Source source_of(const Comparison *comparison, const cJSON *benchmarks);
const Point *source_find(const Source *source, Setup setup); /* NULL if it was not measured. */

static inline Setup point_setup(const Point *point) { return point->measurement->setup; }
static inline double measured_ns(const Point *point) { return point->measurement->ns.median; }

/* The band that is shown: the prediction's own, and both arrangements of an unpinned ring. Where
 * there is neither, these are equal. fmin and fmax pass over a NAN. */
static inline double point_band_low_ns(const Point *point) {
  return fmin(point->low_ns, point->band_low_ns);
}
static inline double point_band_high_ns(const Point *point) {
  return fmax(point->high_ns, point->band_high_ns);
}

/* A results file may hold anything in the fields that its reader does not check. */
double number_in(const cJSON *object, const char *key); /* NAN unless it is a finite number. */

/* Whether a pasted figure has a time, and comes from a tool whose name starts like this. */
bool benchmark_is_from(const cJSON *figure, const char *tool);
enum { MAX_BENCHMARK_FIGURES = 64 }; /* In one plot. */

Label point_name(const Point *point);            /* "4 processes of 256 KiB, random reads" */
Label format_ratio(double ratio);                /* 4.1× */
Label format_miss(double error);                 /* "4.2% too high", "2.5× too low" */
Label format_share(double part, double whole);   /* To a whole percent. */
const char *pattern_title(SetupPattern pattern); /* "Random" or "Sequential" */
const char *access_plural(SetupAccess access);   /* "reads" or "writes" */
const char *peer_plural(Peer peer);              /* "threads" or "processes" */

/* Adds "Here a call takes 80 ns" to an empty sentence, and otherwise "; a call takes 80 ns". It
 * adds nothing for NAN. */
void sentence_add_time(Text *sentence, const char *what, double ns);
