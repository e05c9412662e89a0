/* What each way of running one level of a TLB is given. */
#pragma once

#include "core/hardware/fingerprint.h"
#include "core/hardware/tlb.h"

enum { RUN_MAX = 4096 };

/* Consecutive pages of one address space. The TLB must hold no other space's entries under this
 * tag, which is so if the kernel flushes when it should. */
typedef struct {
  Tag tag;
  SpaceId space;
  VirtualPage first_page;
  uint32_t pages;
} Region;

typedef struct {
  Cache *cache;
  SpaceId *owners;
  Region region;
} TlbLevel;

/* Pages in the order of their use, counted from the region's first. Serving a run leaves in it just
 * the pages that missed, for the next level. */
typedef struct {
  uint32_t *pages;
  size_t count; /* At most RUN_MAX. */
} PageRun;

static inline uint64_t tlb_level_key(const TlbLevel *level, uint32_t page) {
  return tlb_key(level->region.tag, level->region.first_page + page);
}

/* Which of the region's pages a slot holds, if any. */
static inline bool tlb_level_holds(const TlbLevel *level, size_t slot, uint32_t *page) {
  uint64_t distance = level->cache->keys[slot] - tlb_level_key(level, 0);
  *page = (uint32_t)distance;
  return distance < level->region.pages && level->cache->states[slot] != LINE_INVALID;
}

/* Puts a page in a way of the set with this first slot, and leaves the ages to the caller. */
static inline void tlb_level_store(const TlbLevel *level, size_t set, size_t way, uint32_t page) {
  size_t slot = set + way;
  uint64_t key = tlb_level_key(level, page);
  level->cache->keys[slot] = key;
  level->cache->states[slot] = LINE_CLEAN;
  cache_fingerprints(level->cache, set)[way] = fingerprint_of(key);
  level->owners[slot] = level->region.space;
}
