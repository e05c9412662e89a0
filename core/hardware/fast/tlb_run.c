#include "core/hardware/fast/tlb_run.h"

#include "core/hardware/fast/lru_queue.h"
#include "core/hardware/fast/simd_cache.h"
#include <string.h>

enum { USES_PER_PAGE = 8, FEW_PAGES = RUN_MAX / USES_PER_PAGE / 2 };

/* When a level holds every page of a run, nothing is evicted, and only each page's last use leaves
 * a mark on the order. That is worth looking for when a few pages are used many times each. Returns
 * false, having changed nothing, if it does not apply. */
static bool serve_if_all_hit(const TlbLevel *level, PageRun *run) {
  uint32_t pages = level->region.pages;
  CacheShape shape = level->cache->shape;
  if (pages > FEW_PAGES || pages > run->count / USES_PER_PAGE || pages > shape.sets * shape.ways)
    return false;

  SimdCache simd = simd_open(level->cache);
  bool seen[FEW_PAGES];
  size_t slots[FEW_PAGES]; /* From the last used. */
  size_t found = 0;
  memset(seen, false, pages);
  for (size_t i = run->count; i > 0 && found < pages; i--) {
    uint32_t page = run->pages[i - 1];
    if (seen[page]) continue;
    seen[page] = true;
    if (!simd_find(&simd, tlb_level_key(level, page), &slots[found])) return false;
    found++;
  }
  for (; found > 0; found--) {
    size_t slot = slots[found - 1];
    simd_renew(&simd, simd.cache.keys[slot], slot);
  }
  level->cache->hits += run->count;
  run->count = 0;
  return true;
}

HOT void translate_each(const TlbLevel *level, SimdCache *simd, PageRun *run) {
  uint64_t first_key = tlb_level_key(level, 0);
  uint32_t *pages = run->pages;
  size_t count = run->count;
  size_t misses = 0;
  for (size_t i = 0; i < count; i++) {
    uint64_t key = first_key + pages[i];
    size_t slot;
    if (simd_lookup(simd, key, &slot)) continue;
    Fill fill = simd_fill(simd, key, false);
    level->owners[fill.slot] = level->region.space;
    pages[misses] = pages[i];
    misses++;
  }
  run->count = misses;
}

/* The general way, for any shape and policy. The usual second level gets its own copy of the loop.
 */
static void serve_each(const TlbLevel *level, PageRun *run) {
  SimdCache simd = simd_open(level->cache);
  if (simd_is_usual(level->cache->shape, 2)) {
    simd_assume_usual(&simd, 2);
    translate_each(level, &simd, run);
  } else {
    translate_each(level, &simd, run);
  }
  simd_close(&simd, level->cache);
}

static void serve(TlbRunner *runner, int number, PageRun *run) {
  const TlbLevel *level = &runner->levels[number];
  if (number == runner->level_in_rows) {
    lru_rows_serve(&runner->rows, run);
    return;
  }
  if (run->count == 0 || serve_if_all_hit(level, run)) return;
  if (lru_queue_suits(level, run))
    lru_queue_serve(level, run);
  else
    serve_each(level, run);
}

void tlb_runner_begin(TlbRunner *runner, Tlb *tlb, Region region, uint64_t expected) {
  runner->tlb = tlb;
  runner->level_in_rows = tlb->levels;
  for (int number = 0; number < tlb->levels; number++) {
    TlbLevel *level = &runner->levels[number];
    level->cache = &tlb->caches[number];
    level->owners = tlb->owners[number];
    level->region = region;
    if (region.pages > FEW_PAGES && lru_rows_suit(level, expected)) runner->level_in_rows = number;
  }
  if (runner->level_in_rows < tlb->levels)
    lru_rows_begin(&runner->rows, &runner->levels[runner->level_in_rows]);
}

void tlb_runner_run(TlbRunner *runner, PageRun run, uint64_t misses[MAX_TLB_LEVELS]) {
  for (int number = 0; number < runner->tlb->levels; number++) {
    serve(runner, number, &run);
    misses[number] = run.count;
  }
  if (misses[L1] > 0) runner->tlb->filled = true;
}

void tlb_runner_end(TlbRunner *runner) {
  if (runner->level_in_rows < runner->tlb->levels) lru_rows_end(&runner->rows);
}
