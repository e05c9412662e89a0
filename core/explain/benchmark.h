/* Other benchmarks' figures for a switch, each in the benchmark's own unit. */
#pragma once

#include "core/util/json.h"

enum { BENCHMARK_MAX_POINTS = 2000 };

typedef enum {
  BENCHMARK_ROUND_TRIP, /* perf bench sched pipe: there and back, with the pipe calls. */
  BENCHMARK_SWITCH,     /* lat_ctx: one switch and its refill, with overhead taken off. */
} BenchmarkUnit;

typedef struct {
  BenchmarkUnit unit;
  double ns;
  bool between_threads; /* For a round trip. */
  double tasks;         /* For a switch: the processes in the ring, and each one's array. */
  double bytes;
} BenchmarkPoint;

/* Both benchmarks print microseconds, to no finer than a picosecond. */
double benchmark_ns(double microseconds);

/* Appends each as {tool, unit, ns}, with {peer} or {tasks, bytes}. */
void benchmark_write(cJSON *array, const BenchmarkPoint *points, size_t count);
