#include "core/explain/benchmark.h"

#include <math.h>

double benchmark_ns(double microseconds) { return round(microseconds * US) / NS; }

void benchmark_write(cJSON *array, const BenchmarkPoint *points, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const BenchmarkPoint *point = &points[i];
    cJSON *item = json_append_object(array);
    switch (point->unit) {
    case BENCHMARK_ROUND_TRIP:
      PUT(item, {"tool", .text = "perf bench sched pipe"}, {"unit", .text = "round trip"},
          {"ns", point->ns}, {"peer", .text = point->between_threads ? "thread" : "process"});
      break;
    case BENCHMARK_SWITCH:
      PUT(item, {"tool", .text = "lat_ctx"}, {"unit", .text = "switch"}, {"ns", point->ns},
          {"tasks", point->tasks}, {"bytes", point->bytes});
      break;
    }
  }
}
