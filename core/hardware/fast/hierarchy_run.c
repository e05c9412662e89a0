#include "core/hardware/fast/hierarchy_run.h"

#include "core/hardware/fast/simd_cache.h"

enum { BATCH = 1024, LOOKAHEAD = 32, LARGE_SETS = 4096 };
enum { REQUEST_FLAGS = REQUEST_DIRTIES | REQUEST_SUPPLIES_LINE };

/* One level at work on a batch of requests. */
typedef struct {
  Cache *cache;
  unsigned shift; /* From a request to this level's key. */
  bool victim, next_is_victim;
  LineRequest write_back_flags;
  const LineRequest *requests;
  size_t count;
  LineRequest *below; /* Where its next request of the level below goes. Each makes at most two. */
  uint64_t write_backs; /* Those of them that are not fetches. */
} Stage;

HOT bool dirties(LineRequest request) { return request & REQUEST_DIRTIES; }
HOT bool supplies_line(LineRequest request) { return request & REQUEST_SUPPLIES_LINE; }
HOT LineRequest as_read(LineRequest request) { return request & ~(LineRequest)REQUEST_FLAGS; }

HOT void send(LineRequest **below, LineRequest request) {
  **below = request;
  *below += 1;
}

/* A large level's state does not stay in the real machine's caches, so it is fetched ahead of use.
 * This starts that, and returns how many requests should each fetch the one LOOKAHEAD later. */
HOT size_t start_looking_ahead(const SimdCache *simd, const Stage *stage, unsigned shift) {
  if (simd->cache.shape.sets < LARGE_SETS || stage->count < LOOKAHEAD) return 0;
  for (size_t i = 0; i < LOOKAHEAD; i++) simd_prefetch(simd, stage->requests[i] >> shift);
  return stage->count - LOOKAHEAD;
}

/* Any level. These follow hierarchy.c, but send requests down where it makes calls. */

HOT void hand_down(Stage *stage, uint64_t key, bool dirty) {
  if (!dirty && !stage->next_is_victim) return;
  LineRequest flags = dirty ? stage->write_back_flags : REQUEST_SUPPLIES_LINE;
  send(&stage->below, key << stage->shift | flags);
  stage->write_backs++;
}

HOT void install(Stage *stage, SimdCache *simd, LineRequest request) {
  Fill fill = simd_fill(simd, request >> stage->shift, dirties(request));
  if (fill.evicted_state != LINE_INVALID)
    hand_down(stage, fill.evicted, fill.evicted_state == LINE_DIRTY);
}

HOT void serve(Stage *stage, SimdCache *simd, LineRequest request) {
  size_t slot;
  if (simd_lookup(simd, request >> stage->shift, &slot)) {
    if (dirties(request)) simd->cache.states[slot] = LINE_DIRTY;
    return;
  }
  if (!supplies_line(request)) send(&stage->below, as_read(request));
  install(stage, simd, request);
}

HOT void keep_victim(Stage *stage, SimdCache *simd, LineRequest request) {
  size_t slot;
  if (!simd_find(simd, request >> stage->shift, &slot))
    install(stage, simd, request);
  else if (dirties(request))
    simd->cache.states[slot] = LINE_DIRTY;
}

HOT void serve_from_victim_level(Stage *stage, SimdCache *simd, LineRequest request) {
  uint64_t key = request >> stage->shift;
  size_t slot;
  if (!simd_lookup(simd, key, &slot)) {
    send(&stage->below, as_read(request));
    return;
  }
  if (simd->cache.states[slot] == LINE_DIRTY) hand_down(stage, key, true);
  cache_invalidate(stage->cache, (int32_t)slot);
}

static void serve_any_level(Stage *stage) {
  SimdCache simd = simd_open(stage->cache);
  size_t looking_ahead = start_looking_ahead(&simd, stage, stage->shift);
  for (size_t i = 0; i < stage->count; i++) {
    if (i < looking_ahead) simd_prefetch(&simd, stage->requests[i + LOOKAHEAD] >> stage->shift);
    LineRequest request = stage->requests[i];
    if (!stage->victim)
      serve(stage, &simd, request);
    else if (supplies_line(request))
      keep_victim(stage, &simd, request);
    else
      serve_from_victim_level(stage, &simd, request);
  }
  simd_close(&simd, stage->cache);
}

/* The usual level. Most of its requests are reads that hit, or that replace a clean line. Those are
 * served with as little as possible, and counted afterwards from the number of requests sent down.
 * Each miss is taken to fetch a line and to evict one, and the exceptions correct the counts. */

HOT void replace_unusually(Stage *stage, const SimdCache *simd, size_t slot, LineRequest request,
                           LineRequest **below) {
  if (supplies_line(request)) {
    stage->cache->hits--;
    stage->cache->misses++;
    stage->cache->evictions++;
  } else {
    send(below, as_read(request));
  }
  LineState *state = &simd->cache.states[slot];
  if (*state == LINE_INVALID) stage->cache->evictions--;
  if (*state == LINE_DIRTY) {
    send(below, request_for(simd->cache.keys[slot], REQUEST_READ) | stage->write_back_flags);
    stage->write_backs++;
  }
  *state = dirties(request) ? LINE_DIRTY : LINE_CLEAN;
}

HOT void serve_usually(Stage *stage, SimdCache *simd, LineRequest request, LineRequest **below) {
  Cache *cache = &simd->cache;
  uint64_t key = request_line(request);
  size_t slot;
  if (simd_find(simd, key, &slot)) {
    simd_renew(simd, key, slot);
    if (UNLIKELY(dirties(request))) cache->states[slot] = LINE_DIRTY;
    return;
  }
  size_t set = simd_set_of(simd, key);
  Age oldest = (Age)(cache->shape.ways - 1);
  slot = simd_slot_aged(simd, set, oldest);
  simd_claim(simd, set, oldest, key);
  if (LIKELY(!dirties(request) && cache->states[slot] == LINE_CLEAN))
    send(below, request);
  else
    replace_unusually(stage, simd, slot, request, below);
  cache->keys[slot] = key;
}

HOT void serve_usual_level(Stage *stage, size_t groups) {
  SimdCache simd = simd_open(stage->cache);
  simd_assume_usual(&simd, groups);
  const LineRequest *request = stage->requests;
  const LineRequest *end_of_looking =
      request + start_looking_ahead(&simd, stage, REQUEST_FLAG_BITS);
  const LineRequest *end = request + stage->count;
  LineRequest *below = stage->below;
  for (; request < end_of_looking; request++) {
    simd_prefetch(&simd, request_line(request[LOOKAHEAD]));
    serve_usually(stage, &simd, *request, &below);
  }
  for (; request < end; request++) serve_usually(stage, &simd, *request, &below);

  uint64_t fetches = (uint64_t)(below - stage->below) - stage->write_backs;
  stage->below = below;
  stage->cache->hits += stage->count - fetches;
  stage->cache->misses += fetches;
  stage->cache->evictions += fetches;
}

HOT void serve_one_group(Stage *stage) { serve_usual_level(stage, 1); }
HOT void serve_two_groups(Stage *stage) { serve_usual_level(stage, 2); }
TUNED(serve_narrow_level, serve_one_group, Stage *)
TUNED(serve_wide_level, serve_two_groups, Stage *)

static void serve_batch(Stage *stage) {
  bool ordinary = stage->shift == REQUEST_FLAG_BITS && !stage->victim && !stage->next_is_victim;
  if (ordinary && simd_is_usual(stage->cache->shape, 1))
    serve_narrow_level(stage);
  else if (ordinary && simd_is_usual(stage->cache->shape, 2))
    serve_wide_level(stage);
  else
    serve_any_level(stage);
}

void hierarchy_run_from(const Hierarchy *hierarchy, int level, const LineRequest *requests,
                        size_t count, uint64_t fetches[MAX_LEVELS]) {
  if (level == hierarchy->levels) return;
  const uint8_t *shifts = hierarchy->line_shift;
  bool has_next = level + 1 < hierarchy->levels;
  bool longer_below = has_next && shifts[level + 1] > shifts[level];
  for (size_t done = 0; done < count; done += BATCH) {
    LineRequest below[2 * BATCH];
    Stage stage = {
        .cache = hierarchy->caches[level],
        .shift = REQUEST_FLAG_BITS + shifts[level] - shifts[L1],
        .victim = hierarchy->victim[level],
        .next_is_victim = has_next && hierarchy->victim[level + 1],
        .write_back_flags = request_for(0, longer_below ? REQUEST_WRITE : REQUEST_WRITE_LINE),
        .requests = requests + done,
        .count = MIN(BATCH, count - done),
        .below = below,
    };
    serve_batch(&stage);
    size_t sent = (size_t)(stage.below - below);
    fetches[level] += sent - stage.write_backs;
    if (sent > 0) hierarchy_run_from(hierarchy, level + 1, below, sent, fetches);
  }
}
