#include "core/hardware/fast/repeats.h"

#include "core/hardware/fast/memory_run.h"

static int list_cache_counters(Cache *cache, uint64_t **counters) {
  counters[0] = &cache->hits;
  counters[1] = &cache->misses;
  counters[2] = &cache->evictions;
  return CACHE_COUNTERS;
}

int memory_counters(Memory *memory, int core, uint64_t *counters[MAX_COUNTERS]) {
  CoreMemory *own = &memory->cores[core];
  counters[0] = &own->accesses;
  counters[1] = &own->walks;
  counters[2] = &own->wrong_translations;
  counters[3] = &own->transfers;
  int count = CORE_COUNTERS;
  for (int level = 0; level < own->tlb.levels; level++)
    count += list_cache_counters(&own->tlb.caches[level], &counters[count]);
  for (int level = 0; level < own->hierarchy.levels; level++)
    count += list_cache_counters(own->hierarchy.caches[level], &counters[count]);
  return count;
}

/* Given the same input each pass, an LRU level's order is fixed after one pass and its dirty bits
 * after two. From then on the level below gets the same input each pass. The argument does not hold
 * for other policies, for a victim level or with the refinements that a fit turns on. */
int memory_passes_to_settle(const Machine *machine) {
  enum { PASSES_PER_LEVEL = 2 };
  if (machine->pair_prefetch || !machine_allows_runs(machine)) return 0;
  for (int level = 0; level < machine->levels; level++) {
    const CacheLevel *cache = &machine->caches[level];
    if (cache->shape.policy != POLICY_LRU || cache->victim) return 0;
  }
  for (int level = 0; level < machine->tlb_levels; level++)
    if (machine->tlbs[level].policy != POLICY_LRU) return 0;
  return PASSES_PER_LEVEL * machine->levels;
}
