/* While a level is flooded, each set's keys are a ring, in the order in which they were read. Its
 * ages and fingerprints stay as they were before. */
#include "core/hardware/fast/flood.h"

#include "core/hardware/fast/simd_cache.h"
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

void flood_begin(Flood *flood, const Hierarchy *hierarchy, uint64_t expected) {
  flood->hierarchy = hierarchy;
  flood->floodable_levels = 0;
  flood->flooded_levels = 0;
  for (int level = 0; level < hierarchy->levels && can_flood(hierarchy, level, expected); level++) {
    flood->levels[level].cache = hierarchy->caches[level];
    flood->levels[level].clean_sets = 0;
    flood->levels[level].washed_sets = 0;
    flood->floodable_levels++;
  }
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

/* Reads leave a clean set clean, so each call carries on from where the last one stopped. */
static bool is_full_and_clean(FloodLevel *level) {
  const Cache *cache = level->cache;
  for (; level->clean_sets < cache->shape.sets; level->clean_sets++) {
    const LineState *states = &cache->states[cache_slot(cache, level->clean_sets, 0)];
    for (uint32_t way = 0; way < cache->shape.ways; way++)
      if (states[way] != LINE_CLEAN) return false;
  }
  return true;
}

static void flood_what_is_ready(Flood *flood) {
  for (; flood->flooded_levels < flood->floodable_levels; flood->flooded_levels++) {
    FloodLevel *level = &flood->levels[flood->flooded_levels];
    if (!is_full_and_clean(level)) return;
    make_rings(level->cache);
    memset(level->reads, 0, level->cache->shape.sets * sizeof *level->reads);
  }
}

/* Ends the flood for good, in this level and those below it. */
static void drain_from(Flood *flood, int first) {
  for (int number = first; number < flood->flooded_levels; number++) {
    FloodLevel *level = &flood->levels[number];
    for (uint32_t set = 0; set < level->cache->shape.sets; set++)
      unwind_ring(level->cache, set, level->reads[set]);
  }
  flood->floodable_levels = first;
  flood->flooded_levels = first;
}

/* A set has lost all its earlier lines once it has had as many reads as it has ways. */
static bool is_washed(FloodLevel *level) {
  CacheShape shape = level->cache->shape;
  while (level->washed_sets < shape.sets && level->reads[level->washed_sets] >= shape.ways)
    level->washed_sets++;
  return level->washed_sets == shape.sets;
}

HOT bool any_in_rings(const Cache *cache, const LineRequest *reads, size_t count, size_t groups) {
  SimdCache simd = simd_open(cache);
  simd_assume_usual(&simd, groups);
  for (size_t i = 0; i < count; i++) {
    uint64_t line = request_line(reads[i]);
    size_t set = simd_set_of(&simd, line);
    Lanes fingerprint = lanes_of_top(fingerprint_hash(line));
    if (LIKELY(simd_matches(&simd, simd_fingerprints(&simd, set), 0, fingerprint) == 0)) continue;
    for (size_t place = 0; place < simd.set_slots; place++)
      if (cache->keys[set + place] == line) return true;
  }
  return false;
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

typedef struct {
  FloodLevel *level;
  const LineRequest *reads;
  size_t count;
  bool might_hit; /* If one read might, none is served. */
} Batch;

HOT void miss_all_in_groups(Batch *batch, size_t groups) {
  FloodLevel *level = batch->level;
  if (!is_washed(level))
    batch->might_hit = any_in_rings(level->cache, batch->reads, batch->count, groups);
  if (!batch->might_hit)
    add_to_rings(level->cache, level->reads, batch->reads, batch->count, groups * GROUP_WAYS);
}

HOT void miss_each(Batch *batch) {
  if (batch->level->cache->shape.ways <= GROUP_WAYS)
    miss_all_in_groups(batch, 1);
  else
    miss_all_in_groups(batch, 2);
}

TUNED(miss_all, miss_each, Batch *)

void flood_run(Flood *flood, const LineRequest *requests, size_t count,
               uint64_t fetches[MAX_LEVELS]) {
  flood_what_is_ready(flood);
  for (int level = 0; level < flood->flooded_levels; level++) {
    Batch batch = {.level = &flood->levels[level], .reads = requests, .count = count};
    miss_all(&batch);
    if (batch.might_hit)
      drain_from(flood, level);
    else
      fetches[level] += count;
  }
  hierarchy_run_from(flood->hierarchy, flood->flooded_levels, requests, count, fetches);
}

void flood_end(Flood *flood) { drain_from(flood, L1); }
