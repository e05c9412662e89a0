/* A set-associative cache of keys: one level of data cache, whose keys are line numbers, or one
 * level of a TLB, whose keys name pages. It holds no data, only what decides hits and misses.
 *
 * A key may live in any way of one set, which the key itself chooses. To use a key,
 * call cache_lookup and, if that misses, cache_fill. A key keeps its slot until it is evicted, so
 * that views can draw it in one place.
 *
 * Levels are wired together in hierarchy.h. Not modelled: banks, way prediction. */
#pragma once

#include "core/util/arena.h"
#include "core/util/random.h"

typedef enum { POLICY_LRU, POLICY_FIFO, POLICY_PLRU, POLICY_RANDOM } Policy;
extern const char *const policy_names[];

enum { CACHE_MAX_WAYS = 4096, CACHE_MAX_LINES = 1 << 23, NO_SLOT = -1 };

typedef struct {
  uint32_t sets, ways;
  Policy policy;
  bool hashed; /* A hash of the key chooses its set. */
} CacheShape;

/* The textbook's valid bit and dirty bit, in one byte. */
typedef enum __attribute__((packed)) { LINE_INVALID, LINE_CLEAN, LINE_DIRTY } LineState;

/* A way's rank in its set, from 0 for the newest to ways - 1 for the oldest. A way becomes the
 * newest when it is filled and, under LRU, when it is used. Invalid ways are always the oldest. */
typedef int16_t Age;

typedef struct {
  CacheShape shape;
  uint64_t hits, misses, evictions;
  uint64_t random; /* The state of the random policy. */

  uint64_t *keys;    /* By slot. */
  LineState *states; /* By slot. */
  bool *tree;        /* By slot: tree pseudo-LRU's nodes (plru.h). */
  int16_t *marks;    /* For each set, its ways' ages and then their fingerprints. */
} Cache;

/* Where a key was put, and what it replaced. */
typedef struct {
  int32_t slot;
  LineState evicted_state; /* LINE_INVALID if the slot was free. */
  uint64_t evicted;
} Fill;

void cache_init(Cache *cache, CacheShape shape, uint64_t seed, Arena *arena);
int32_t cache_find(const Cache *cache, uint64_t key);    /* Its slot or NO_SLOT. Changes nothing. */
int32_t cache_lookup(Cache *cache, uint64_t key);        /* The same, but counts as a use. */
Fill cache_fill(Cache *cache, uint64_t key, bool dirty); /* The key must be absent. */
void cache_invalidate(Cache *cache, int32_t slot);

/* Replaces a set's oldest lines with as many that nobody here will ask for (traffic.h). */
#define OUTSIDE_KEY UINT64_MAX
void cache_displace(Cache *cache, uint32_t set, uint32_t count);

static inline bool cache_sets_are_power_of_two(CacheShape shape) {
  return (shape.sets & (shape.sets - 1)) == 0;
}

/* A key's set is the key modulo the number of sets. When that is a power of two, as it usually is,
 * the remainder is just the key's low bits: the textbook's index bits. Consecutive keys then
 * fill the sets evenly, and all overflow at once. A hash fills them by chance, so that some
 * overflow while others still have room. */
static inline uint32_t cache_set_of(CacheShape shape, uint64_t key) {
  if (shape.hashed) key = scramble(key);
  if (cache_sets_are_power_of_two(shape)) return (uint32_t)(key & (shape.sets - 1));
  return (uint32_t)(key % shape.sets);
}

/* Slots are numbered set by set. Each set is padded to whole groups of ways, so that the real
 * machine can work on a group at once. Padding stays invalid, and is older than any way. */
enum { GROUP_WAYS = 8, PADDING_AGE = INT16_MAX };

static inline size_t cache_set_slots(CacheShape shape) {
  return (size_t)(shape.ways + GROUP_WAYS - 1) / GROUP_WAYS * GROUP_WAYS;
}

static inline size_t cache_slots_of(CacheShape shape) {
  return shape.sets * cache_set_slots(shape);
}

static inline int32_t cache_slot(const Cache *cache, uint32_t set, uint32_t way) {
  return (int32_t)(set * cache_set_slots(cache->shape) + way);
}

/* These take a set's first slot, and return an array by way. */
static inline Age *cache_ages(const Cache *cache, size_t set) { return &cache->marks[2 * set]; }

static inline int16_t *cache_fingerprints(const Cache *cache, size_t set) {
  return cache_ages(cache, set) + cache_set_slots(cache->shape);
}
