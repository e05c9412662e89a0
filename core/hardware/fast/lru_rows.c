#include "core/hardware/fast/lru_rows.h"

/* A page's name is its number within the region, less the bits that choose its row. */
enum { NO_NAME = UINT8_MAX, ROW_PADDING_AGE = INT8_MAX };

bool lru_rows_suit(const TlbLevel *level, uint64_t translations) {
  CacheShape shape = level->cache->shape;
  return shape.policy == POLICY_LRU && cache_sets_are_power_of_two(shape) &&
         shape.sets <= ROWS_MAX_SETS && shape.ways <= BYTE_LANES &&
         level->region.pages <= NO_NAME * shape.sets && translations >= shape.sets * shape.ways;
}

static size_t first_slot_of(const TlbLevel *level, uint32_t row) {
  uint32_t set = (level->region.first_page + row) % level->cache->shape.sets;
  return (size_t)cache_slot(level->cache, set, 0);
}

void lru_rows_begin(LruRows *rows, const TlbLevel *level) {
  CacheShape shape = level->cache->shape;
  rows->level = level;
  rows->set_bits = __builtin_ctz(shape.sets);
  for (uint32_t index = 0; index < shape.sets; index++) {
    Row *row = &rows->rows[index];
    size_t first = first_slot_of(level, index);
    row->names = byte_lanes_of((int8_t)NO_NAME);
    *byte_lanes_at(row->ages) = byte_lanes_of(ROW_PADDING_AGE);
    row->ages[BYTE_LANES] = (int8_t)(shape.ways - 1);
    for (uint32_t way = 0; way < shape.ways; way++) {
      row->ages[way] = (int8_t)cache_ages(level->cache, first)[way];
      uint32_t page;
      if (tlb_level_holds(level, first + way, &page))
        row->names[way] = (int8_t)(page >> rows->set_bits);
    }
  }
}

typedef struct {
  LruRows *rows;
  PageRun *run;
} Job;

/* A hit and a miss do the same thing: one way takes the page's name and becomes the newest. They
 * differ only in which way's age that is. */
HOT void use_each(Job job) {
  Row *rows = job.rows->rows;
  int set_bits = job.rows->set_bits;
  uint32_t set_mask = (1U << set_bits) - 1;
  uint32_t *pages = job.run->pages;
  size_t count = job.run->count;
  size_t misses = 0;
  for (size_t i = 0; i < count; i++) {
    uint32_t page = pages[i];
    Row *row = &rows[page & set_mask];
    ByteLanes name = byte_lanes_of((int8_t)(page >> set_bits));
    ByteLanes names = row->names;
    ByteLanes ages = *byte_lanes_at(row->ages);
    uint32_t match = byte_lanes_mask(names == name);
    ByteLanes age = byte_lanes_of(row->ages[__builtin_ctz(match | 1U << BYTE_LANES)]);
    ByteLanes chosen = ages == age;
    row->names = names ^ ((names ^ name) & chosen);
    *byte_lanes_at(row->ages) = (ages - (ages < age)) & ~chosen;
    pages[misses] = page;
    misses += match == 0 ? 1 : 0;
  }
  job.run->count = misses;
}

TUNED(use_pages, use_each, Job)

/* Every miss counts as an eviction here. The end takes back those that filled a free slot. */
void lru_rows_serve(LruRows *rows, PageRun *run) {
  Cache *cache = rows->level->cache;
  size_t uses = run->count;
  use_pages((Job){.rows = rows, .run = run});
  cache->hits += uses - run->count;
  cache->misses += run->count;
  cache->evictions += run->count;
}

void lru_rows_end(const LruRows *rows) {
  TlbLevel level = *rows->level;
  Cache *cache = level.cache;
  for (uint32_t index = 0; index < cache->shape.sets; index++) {
    const Row *row = &rows->rows[index];
    size_t first = first_slot_of(&level, index);
    for (uint32_t way = 0; way < cache->shape.ways; way++) {
      cache_ages(cache, first)[way] = (Age)row->ages[way];
      uint8_t name = (uint8_t)row->names[way];
      if (name == NO_NAME) continue;
      if (cache->states[first + way] == LINE_INVALID) cache->evictions--;
      tlb_level_store(&level, first, way, (uint32_t)name << rows->set_bits | index);
    }
  }
}
