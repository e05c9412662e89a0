/* Caches under a flood: reads of far more lines than they hold, none of them read twice.
 *
 * In a full, clean LRU cache, misses just take each set's ways in turn. So while every read misses,
 * it is enough to count each set's reads and remember its last few, and to put the ages right at
 * the end. Only a line from before the flood can hit, and once those are gone nothing need even be
 * searched. The next level gets the same reads, and may flood in its turn. */
#pragma once

#include "core/hardware/fast/hierarchy_run.h"

enum { FLOOD_MAX_SETS = 4096 };

typedef struct {
  Cache *cache;
  uint32_t clean_sets;            /* So many, from the first, are known to be full and clean. */
  uint32_t washed_sets;           /* So many are known to hold no line from before the flood. */
  uint32_t reads[FLOOD_MAX_SETS]; /* By set, since the level flooded. */
} FloodLevel;

typedef struct {
  const Hierarchy *hierarchy;
  int floodable_levels, flooded_levels; /* Both count from L1. */
  FloodLevel levels[MAX_LEVELS];
} Flood;

/* `expected` is roughly how many requests there will be that are reads of distinct lines. Give 0 if
 * they are not all such, and flood_run is just hierarchy_run. Nothing else may use the hierarchy
 * between the beginning and the end. After the end, flood_run may still be called. */
void flood_begin(Flood *flood, const Hierarchy *hierarchy, uint64_t expected);
void flood_run(Flood *flood, const LineRequest *requests, size_t count,
               uint64_t fetches[MAX_LEVELS]);
void flood_end(Flood *flood);
