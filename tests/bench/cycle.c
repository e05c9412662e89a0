#include "tests/bench/cycle.h"

#include "core/hardware/fast/hierarchy_run.h"

struct Cycle {
  Replay replay;
  LineRequest *requests;
  size_t count;
};

Cycle *cycle_new(const uint64_t *addresses, size_t count) {
  static const char *const caches[] = {"32K:8:64", "1M:8:64", "32M:16:64"};
  Cycle *cycle = allocate(1, sizeof *cycle);
  Error error;
  for (size_t level = 0; level < COUNT(caches); level++)
    if (!replay_add_cache(&cycle->replay, caches[level], &error)) abort();
  cycle->requests = arena_allocate(&cycle->replay.arena, count, sizeof(LineRequest));
  cycle->count = count;
  for (size_t i = 0; i < count; i++)
    cycle->requests[i] = request_for(addresses[i] / 64, REQUEST_READ);
  return cycle;
}

void cycle_run(Cycle *cycle, int passes) {
  uint64_t fetches[MAX_LEVELS] = {0};
  for (int pass = 0; pass < passes; pass++)
    hierarchy_run(&cycle->replay.hierarchy, cycle->requests, cycle->count, fetches);
}

double cycle_misses(const Cycle *cycle, int level) {
  return (double)cycle->replay.hierarchy.caches[level]->misses;
}
