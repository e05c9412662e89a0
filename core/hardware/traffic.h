/* Outside traffic: the lines that the rest of the machine brings into the last cache.
 *
 * Other cores share that cache, and on a server so do other people's virtual machines. Their lines
 * arrive all the time, whether or not anything switches here, and each takes the place of the
 * oldest line in its set. So the cache forgets with time. A program's data stay only if it comes
 * back to them soon enough, and a slow pass over them loses what a quick one would keep.
 *
 * The rate is given as the cache's turnover: the time in which as many lines arrive as it holds.
 * They fall on the sets at random. Nothing is done as they arrive. A set catches up when it is next
 * used, so an access costs the simulator the same however heavy the traffic is. */
#pragma once

#include "core/hardware/cache.h"
#include "core/util/time.h"

typedef struct {
  Time mean_gap; /* Between two lines that arrive in one set. */
  uint64_t seed;
  Time *caught_up; /* By set: the time up to which its arrivals have been let in. */
} Traffic;

Traffic *traffic_new(CacheShape shape, Time turnover, uint64_t seed, Arena *arena);

/* How many of a set's lines have been pushed out since it last caught up. */
uint32_t traffic_arrivals(const Traffic *traffic, CacheShape shape, uint32_t set, Time now);

/* Call before a set is used. */
void traffic_catch_up(Traffic *traffic, Cache *cache, uint32_t set, Time now);
