/* LRU order is a queue. Every use takes one entry out and puts it at the back: on a hit the page's
 * own, and on a miss the one at the front. Here the queue is an array that only grows. Taking an
 * entry from the middle leaves a hole, and a table gives each page's last place. A page is in the
 * TLB exactly if the front of the queue has not passed that place.
 *
 * The queue is built from the ages before a run, and turned back into ages after it. */
#include "core/hardware/fast/lru_queue.h"

#include "core/hardware/fast/lanes.h"
#include <string.h>

enum { MAX_REGION_PAGES = 1 << 15, BLOCK = 64 };
enum { NOWHERE = 0, FIRST_PLACE = BLOCK }; /* The front is always past NOWHERE. */
enum { MAX_PLACES = FIRST_PLACE + CACHE_MAX_WAYS + RUN_MAX + BLOCK };

/* Setting up takes about as long as one use for this many ways, or for this many pages. */
enum { WAYS_PER_USE = 2, PAGES_PER_USE = 1024 };

/* In a region this many times the size of the TLB, hits are rare. */
enum { RARE_HITS = 8 };

typedef uint16_t Place;

typedef struct {
  const PageRun *run;
  size_t first_use; /* The place that the run's first use takes. */
  size_t front;
  uint32_t misses[RUN_MAX];
  size_t miss_count;
  Place last_place[MAX_REGION_PAGES];           /* By page. */
  uint16_t slots[MAX_PLACES];                   /* By place. */
  _Alignas(ByteLanes) int8_t holes[MAX_PLACES]; /* By place: 1 or 0. */
} Queue;

bool lru_queue_suits(const TlbLevel *level, const PageRun *run) {
  CacheShape shape = level->cache->shape;
  uint32_t pages = level->region.pages;
  return shape.sets == 1 && shape.policy == POLICY_LRU && pages <= MAX_REGION_PAGES &&
         run->count >= shape.ways / WAYS_PER_USE + pages / PAGES_PER_USE;
}

static void build(Queue *queue, const TlbLevel *level, const PageRun *run) {
  const Cache *cache = level->cache;
  queue->run = run;
  queue->first_use = FIRST_PLACE + cache->shape.ways;
  memset(queue->holes, 0, queue->first_use + run->count + BLOCK);
  memset(queue->slots, 0, queue->first_use * sizeof *queue->slots);
  memset(queue->last_place, NOWHERE, level->region.pages * sizeof(Place));
  for (uint32_t slot = 0; slot < cache->shape.ways; slot++) {
    size_t place = queue->first_use - 1 - (size_t)cache_ages(cache, 0)[slot];
    queue->slots[place] = (uint16_t)slot;
    uint32_t page;
    if (tlb_level_holds(level, slot, &page)) queue->last_place[page] = (Place)place;
  }
}

/* The entry at one place goes to the back, as the page's. */
HOT void requeue(Queue *queue, size_t place, size_t back, uint32_t page) {
  queue->slots[back] = queue->slots[place];
  queue->last_place[page] = (Place)back;
}

static void use_pages(Queue *queue) {
  const uint32_t *pages = queue->run->pages;
  size_t count = queue->run->count;
  size_t first_use = queue->first_use;
  uint32_t *misses = queue->misses;
  size_t front = FIRST_PLACE;
  for (size_t i = 0; i < count; i++) {
    uint32_t page = pages[i];
    size_t place = queue->last_place[page];
    if (LIKELY(place < front)) {
      while (UNLIKELY(queue->holes[front])) front++;
      place = front;
      front++;
      *misses = page;
      misses++;
    } else {
      queue->holes[place] = 1;
    }
    requeue(queue, place, first_use + i, page);
  }
  queue->front = front;
  queue->miss_count = (size_t)(misses - queue->misses);
}

/* A bit for each place of a block that is not a hole. */
HOT uint64_t entries_in(Queue *queue, size_t block) {
  uint64_t entries = 0;
  for (size_t place = 0; place < BLOCK; place += BYTE_LANES) {
    ByteLanes holes = *byte_lanes_at(&queue->holes[block + place]);
    entries |= (uint64_t)byte_lanes_mask(holes == 0) << place;
  }
  return entries;
}

/* The same as use_pages, but without its branches, for when hits and misses are both common and the
 * real machine cannot predict which comes next. The block of places at the front is kept as a mask,
 * in which finding the first entry is one instruction. Places here count from that block. */
HOT void use_each_without_branching(Queue *queue) {
  const uint32_t *pages = queue->run->pages;
  size_t count = queue->run->count;
  size_t first_use = queue->first_use;
  uint32_t *misses = queue->misses;
  int block = FIRST_PLACE;
  uint64_t entries = UINT64_MAX;
  for (size_t i = 0; i < count; i++) {
    uint32_t page = pages[i];
    int own = queue->last_place[page] - block;
    int front = __builtin_ctzll(entries);
    unsigned chosen = (unsigned)MAX(own, front);
    uint64_t in_block = own < BLOCK ? 1 : 0;
    entries &= ~(in_block << chosen % BLOCK);
    *misses = page;
    misses += own < front ? 1 : 0;
    queue->holes[block + chosen] = 1;
    requeue(queue, block + chosen, first_use + i, page);
    while (UNLIKELY(entries == 0)) {
      block += BLOCK;
      entries = entries_in(queue, (size_t)block);
    }
  }
  queue->front = (size_t)block + (size_t)__builtin_ctzll(entries);
  queue->miss_count = (size_t)(misses - queue->misses);
}

TUNED(use_pages_without_branching, use_each_without_branching, Queue *)

/* Invalid entries were at the front, so the first misses took them and evicted nothing. */
static void count_uses(const Queue *queue, Cache *cache) {
  size_t invalid = 0;
  for (uint32_t slot = 0; slot < cache->shape.ways; slot++)
    if (cache->states[slot] == LINE_INVALID) invalid++;
  cache->hits += queue->run->count - queue->miss_count;
  cache->misses += queue->miss_count;
  cache->evictions += queue->miss_count - MIN(invalid, queue->miss_count);
}

/* What is left in the queue, from the front, is the TLB's entries from the oldest. */
static void store(Queue *queue, const TlbLevel *level) {
  size_t first_block = queue->front / BLOCK * BLOCK;
  memset(&queue->holes[first_block], 1, queue->front - first_block);
  Age age = (Age)level->cache->shape.ways;
  for (size_t block = first_block; age > 0; block += BLOCK)
    for (uint64_t left = entries_in(queue, block); left && age > 0; left &= left - 1) {
      size_t place = block + (size_t)__builtin_ctzll(left);
      size_t slot = queue->slots[place];
      age--;
      cache_ages(level->cache, 0)[slot] = age;
      if (place >= queue->first_use)
        tlb_level_store(level, 0, slot, queue->run->pages[place - queue->first_use]);
    }
}

void lru_queue_serve(const TlbLevel *level, PageRun *run) {
  Queue queue;
  build(&queue, level, run);
  uint32_t ways = level->cache->shape.ways;
  if (level->region.pages > ways && level->region.pages < RARE_HITS * ways)
    use_pages_without_branching(&queue);
  else
    use_pages(&queue);
  count_uses(&queue, level->cache);
  store(&queue, level);
  memcpy(run->pages, queue.misses, queue.miss_count * sizeof *run->pages);
  run->count = queue.miss_count;
}
