#include "core/hardware/hierarchy.h"

static int request(const Hierarchy *hierarchy, int level, uint64_t address, RequestKind kind);
static void hand_down(const Hierarchy *hierarchy, int level, uint64_t address, bool dirty);

static uint64_t line_at(const Hierarchy *hierarchy, int level, uint64_t address) {
  return address >> hierarchy->line_shift[level];
}

/* A level's cache, with the line's set brought up to date. */
static inline Cache *cache_for(const Hierarchy *hierarchy, int level, uint64_t line) {
  Cache *cache = hierarchy->caches[level];
  if (hierarchy->traffic && level == hierarchy->levels - 1)
    traffic_catch_up(hierarchy->traffic, cache, cache_set_of(cache->shape, line), hierarchy->now);
  return cache;
}

/* Making room for a line may evict another, which then goes down the hierarchy. */
static inline void install(const Hierarchy *hierarchy, int level, uint64_t line, bool dirty) {
  Fill fill = cache_fill(hierarchy->caches[level], line, dirty);
  if (fill.evicted_state == LINE_INVALID) return;
  uint64_t evicted_address = fill.evicted << hierarchy->line_shift[level];
  hand_down(hierarchy, level, evicted_address, fill.evicted_state == LINE_DIRTY);
}

/* An ordinary level. A write that hits only marks the line dirty: that is write-back. A write that
 * misses brings the line in, as a read does: that is write-allocate. The line is fetched from below
 * unless the write replaces all of it. The fetch comes before the victim's write-back, as a write
 * buffer allows. */
static inline int serve(const Hierarchy *hierarchy, int level, uint64_t address, RequestKind kind) {
  uint64_t line = line_at(hierarchy, level, address);
  Cache *cache = cache_for(hierarchy, level, line);
  bool write = kind != REQUEST_READ;
  int32_t slot = cache_lookup(cache, line);
  if (slot != NO_SLOT) {
    if (write) cache->states[slot] = LINE_DIRTY;
    return level;
  }
  int source = level;
  if (kind != REQUEST_WRITE_LINE) source = request(hierarchy, level + 1, address, REQUEST_READ);
  install(hierarchy, level, line, write);
  return source;
}

/* A victim level keeps no copy of what passes through it on the way up. On a hit it gives its line
 * up. The level above receives that line clean, so a dirty one is written back first. */
static int serve_from_victim_level(const Hierarchy *hierarchy, int level, uint64_t address) {
  uint64_t line = line_at(hierarchy, level, address);
  Cache *cache = cache_for(hierarchy, level, line);
  int32_t slot = cache_lookup(cache, line);
  if (slot == NO_SLOT) return request(hierarchy, level + 1, address, REQUEST_READ);
  if (cache->states[slot] == LINE_DIRTY) hand_down(hierarchy, level, address, true);
  cache_invalidate(cache, slot);
  return level;
}

static int request(const Hierarchy *hierarchy, int level, uint64_t address, RequestKind kind) {
  if (level == hierarchy->levels) return level;
  if (hierarchy->victim[level]) return serve_from_victim_level(hierarchy, level, address);
  return serve(hierarchy, level, address, kind);
}

/* A victim level takes in every line that the level above evicts, which counts as neither a hit nor
 * a miss. If the level is shared, another core may already have left a copy there. */
static void keep_victim(const Hierarchy *hierarchy, int level, uint64_t address, bool dirty) {
  uint64_t line = line_at(hierarchy, level, address);
  Cache *cache = cache_for(hierarchy, level, line);
  int32_t slot = cache_find(cache, line);
  if (slot == NO_SLOT)
    install(hierarchy, level, line, dirty);
  else if (dirty)
    cache->states[slot] = LINE_DIRTY;
}

/* A line leaves a level. Unless a victim level is next, a clean line is just dropped, and a dirty
 * one is written back. That write covers a whole line below, unless lines are longer there. */
static void hand_down(const Hierarchy *hierarchy, int level, uint64_t address, bool dirty) {
  int next = level + 1;
  if (next == hierarchy->levels) return;
  if (hierarchy->victim[next]) {
    keep_victim(hierarchy, next, address, dirty);
  } else if (dirty) {
    bool whole_line = hierarchy->line_shift[next] == hierarchy->line_shift[level];
    request(hierarchy, next, address, whole_line ? REQUEST_WRITE_LINE : REQUEST_WRITE);
  }
}

int hierarchy_access(const Hierarchy *hierarchy, uint64_t address, RequestKind kind) {
  return serve(hierarchy, L1, address, kind);
}

/* A prefetch is a read that starts at a lower level, and leaves its line there. */
int hierarchy_prefetch(const Hierarchy *hierarchy, int level, uint64_t address) {
  return serve(hierarchy, level, address, REQUEST_READ);
}
