#include "core/hardware/traffic.h"

#include "core/util/random.h"

Traffic *traffic_new(CacheShape shape, Time turnover, uint64_t seed, Arena *arena) {
  Traffic *traffic = arena_allocate(arena, 1, sizeof *traffic);
  traffic->mean_gap = MAX(turnover / shape.ways, 1);
  traffic->seed = scramble(seed);
  traffic->caught_up = arena_allocate(arena, shape.sets, sizeof(Time));
  return traffic;
}

/* The number of random arrivals in a stretch of time follows Poisson's distribution. The draw
 * depends only on the set and on when the stretch began. So the count never falls as the stretch
 * grows, and a picture that asks early shows nothing that the run will later deny. */
uint32_t traffic_arrivals(const Traffic *traffic, CacheShape shape, uint32_t set, Time now) {
  enum { TURNOVERS_TO_LOSE_ALL = 8 };
  Time since = traffic->caught_up[set];
  if (now <= since) return 0;
  double mean = (double)(now - since) / (double)traffic->mean_gap;
  if (mean > TURNOVERS_TO_LOSE_ALL * shape.ways) return shape.ways;
  uint64_t state = scramble(traffic->seed + set) + (uint64_t)since;
  return random_poisson(&state, mean, shape.ways);
}

void traffic_catch_up(Traffic *traffic, Cache *cache, uint32_t set, Time now) {
  uint32_t arrivals = traffic_arrivals(traffic, cache->shape, set, now);
  if (arrivals > 0) cache_displace(cache, set, arrivals);
  traffic->caught_up[set] = MAX(traffic->caught_up[set], now);
}
