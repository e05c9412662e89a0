/* What other benchmarks' figures mean. People quote each as "the cost of a switch". */
#include "core/explain/judge/rules.h"

static const BenchmarkPoint *find_point(const Observation *run, BenchmarkUnit unit) {
  for (size_t i = 0; i < run->count; i++) {
    const Evidence *report = &run->reports[i];
    if (report->point_count && report->points[0].unit == unit) return &report->points[0];
  }
  return NULL;
}

void judge_benchmarks(Judge *judge, const Observation *run) {
  const BenchmarkPoint *trip = find_point(run, BENCHMARK_ROUND_TRIP);
  if (trip) {
    const char *peer = trip->between_threads ? "thread" : "process";
    add_finding(judge,
                (Finding){.kind = "round-trip",
                          .title = "One op is a round trip, not a switch",
                          .command = "taskset -c 0 perf bench sched pipe",
                          .link = SCENE("pingpong", CHOICE("peer", peer))},
                "It holds two hand-offs, two writes and two reads, so even half of it is more than "
                "a switch. Unless the run was pinned to one core, most of it may be the time to "
                "wake an idle one. It is also a mean, which a few long waits can pull up.");
  }
  if (find_point(run, BENCHMARK_SWITCH))
    add_finding(judge,
                (Finding){.kind = "per-switch",
                          .title = "Each figure is one switch, with its refill",
                          .command = "taskset -c 0 lat_ctx -s 0 2",
                          .link = SCENE("warmup")},
                "lat_ctx passes a token round a ring of processes that each read an array, then "
                "takes off the pipe calls and a warm read. It omits results at or below zero, so a "
                "missing figure means below noise. Unless it was pinned, the figures include "
                "waking an idle core.");
}
