/* Caches under a flood: reads of far more lines than they hold, none of them read twice.
 *
 * Once each set of an LRU cache has had as many of those reads as it has ways, it holds nothing
 * else. Every later read is then certain to miss, and nothing need be searched. It is enough to
 * count each set's reads and remember its last few, and to put the ages right at the end. The next
 * level gets the same reads, and may flood in its turn. */
#pragma once

#include "core/hardware/fast/hierarchy_run.h"

enum { FLOOD_MAX_SETS = 4096 };

typedef struct {
  const Hierarchy *hierarchy;
  int floodable_levels, flooded_levels; /* Both count from L1. */
  uint32_t dry_sets; /* Of the first level that has not flooded: those short of enough reads. */
  uint32_t reads[MAX_LEVELS][FLOOD_MAX_SETS]; /* By set. */
} Flood;

/* `expected` is roughly how many requests there will be that are reads of distinct lines. Give 0 if
 * they are not all such, and flood_run is just hierarchy_run. Nothing else may use the hierarchy
 * between the beginning and the end. After the end, flood_run may still be called. */
void flood_begin(Flood *flood, const Hierarchy *hierarchy, uint64_t expected);
void flood_run(Flood *flood, const LineRequest *requests, size_t count,
               uint64_t fetches[MAX_LEVELS]);
void flood_end(Flood *flood);
