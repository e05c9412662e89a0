/* While a level is flooded, each set's keys are a ring, in the order in which they were read. */
#include "core/hardware/fast/flood.h"

#include "core/hardware/fast/processor.h"
#include "core/hardware/fingerprint.h"
#include <string.h>

enum { MAX_RING = 2 * GROUP_WAYS, READS_PER_LINE = 4 };

/* A victim level is filled by evictions, so they cannot be left out above one. */
static bool can_flood(const Hierarchy *hierarchy, int level, uint64_t expected) {
  CacheShape shape = hierarchy->caches[level]->shape;
  bool above_victim = level + 1 < hierarchy->levels && hierarchy->victim[level + 1];
  return expected >= (uint64_t)READS_PER_LINE * shape.sets * shape.ways &&
         shape.policy == POLICY_LRU && shape.ways <= MAX_RING && shape.sets <= FLOOD_MAX_SETS &&
         cache_sets_are_power_of_two(shape) && !above_victim &&
         hierarchy->line_shift[level] == hierarchy->line_shift[L1];
}

static void clear_reads(Flood *flood, int level) {
  uint32_t sets = flood->hierarchy->caches[level]->shape.sets;
  memset(flood->reads[level], 0, sets * sizeof(uint32_t));
}

static void watch_next_level(Flood *flood) {
  int level = flood->flooded_levels;
  if (level == flood->floodable_levels) return;
  clear_reads(flood, level);
  flood->dry_sets = flood->hierarchy->caches[level]->shape.sets;
}

void flood_begin(Flood *flood, const Hierarchy *hierarchy, uint64_t expected) {
  int levels = 0;
  while (levels < hierarchy->levels && can_flood(hierarchy, levels, expected)) levels++;
  flood->hierarchy = hierarchy;
  flood->floodable_levels = levels;
  flood->flooded_levels = 0;
  watch_next_level(flood);
}

/* Where in its ring a line lies, given its age and how many reads the set has had. */
static size_t ring_place(uint32_t reads, uint32_t age, size_t ring_size) {
  return (reads - 1 - age) & (ring_size - 1);
}

static void make_rings(Cache *cache) {
  size_t ring_size = cache_set_slots(cache->shape);
  size_t slots = cache_slots_of(cache->shape);
  for (size_t set = 0; set < slots; set += ring_size) {
    const Age *ages = cache_ages(cache, set);
    uint64_t by_way[MAX_RING];
    for (uint32_t way = 0; way < cache->shape.ways; way++) by_way[way] = cache->keys[set + way];
    for (uint32_t way = 0; way < cache->shape.ways; way++)
      cache->keys[set + ring_place(0, (uint32_t)ages[way], ring_size)] = by_way[way];
  }
}

/* Counts the reads that the first level not yet flooded has just served. A read that hit may have
 * left a dirty line, and the level has not flooded until that has been written back. */
static void watch(Flood *flood, const LineRequest *reads, size_t count) {
  int level = flood->flooded_levels;
  Cache *cache = flood->hierarchy->caches[level];
  uint32_t *reads_by_set = flood->reads[level];
  CacheShape shape = cache->shape;
  uint32_t dry_sets = flood->dry_sets;
  UNROLLED for (size_t i = 0; i < count; i++) {
    size_t set = request_line(reads[i]) & (shape.sets - 1);
    reads_by_set[set]++;
    dry_sets -= reads_by_set[set] == shape.ways ? 1 : 0;
  }
  flood->dry_sets = dry_sets;
  if (dry_sets > 0 || memchr(cache->states, LINE_DIRTY, cache_slots_of(shape))) return;

  make_rings(cache);
  clear_reads(flood, level);
  flood->flooded_levels++;
  watch_next_level(flood);
}

HOT void add_to_rings(Cache *cache, uint32_t *reads_by_set, const LineRequest *reads, size_t count,
                      size_t ring_size) {
  uint64_t *rings = cache->keys;
  size_t set_mask = cache->shape.sets - 1;
  UNROLLED for (size_t i = 0; i < count; i++) {
    uint64_t line = request_line(reads[i]);
    size_t set = line & set_mask;
    uint32_t earlier = reads_by_set[set];
    reads_by_set[set] = earlier + 1;
    rings[set * ring_size + earlier % ring_size] = line;
  }
  cache->misses += count;
  cache->evictions += count;
}

void flood_run(Flood *flood, const LineRequest *requests, size_t count,
               uint64_t fetches[MAX_LEVELS]) {
  for (int level = 0; level < flood->flooded_levels; level++) {
    Cache *cache = flood->hierarchy->caches[level];
    if (cache->shape.ways <= GROUP_WAYS)
      add_to_rings(cache, flood->reads[level], requests, count, GROUP_WAYS);
    else
      add_to_rings(cache, flood->reads[level], requests, count, MAX_RING);
    fetches[level] += count;
  }
  hierarchy_run_from(flood->hierarchy, flood->flooded_levels, requests, count, fetches);
  if (flood->flooded_levels < flood->floodable_levels) watch(flood, requests, count);
}

/* Each miss made every way one older, and the oldest the newest. So the ages have gone round, and
 * each way takes the line of its new age from the ring. */
static void unwind_ring(Cache *cache, uint32_t set, uint32_t reads) {
  uint32_t ways = cache->shape.ways;
  uint32_t turn = reads % ways;
  size_t ring_size = cache_set_slots(cache->shape);
  size_t first = (size_t)cache_slot(cache, set, 0);
  uint64_t ring[MAX_RING];
  for (size_t place = 0; place < ring_size; place++) {
    ring[place] = cache->keys[first + place];
    cache->keys[first + place] = 0;
  }
  Age *ages = cache_ages(cache, first);
  int16_t *fingerprints = cache_fingerprints(cache, first);
  for (uint32_t way = 0; way < ways; way++) {
    uint32_t age = (uint32_t)ages[way] + turn;
    if (age >= ways) age -= ways;
    uint64_t line = ring[ring_place(reads, age, ring_size)];
    ages[way] = (Age)age;
    fingerprints[way] = fingerprint_of(line);
    cache->keys[first + way] = line;
  }
}

void flood_end(Flood *flood) {
  for (int level = 0; level < flood->flooded_levels; level++) {
    Cache *cache = flood->hierarchy->caches[level];
    for (uint32_t set = 0; set < cache->shape.sets; set++)
      unwind_ring(cache, set, flood->reads[level][set]);
  }
  flood->floodable_levels = 0;
  flood->flooded_levels = 0;
}
