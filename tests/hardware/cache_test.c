/* Caches and hierarchies, plain and fast, against a naive reference, over every parameter and
 * policy. */
#include "tests/support/test.h"

#include "core/hardware/fast/hierarchy_run.h"
#include "core/hardware/fast/simd_cache.h"

/* The reference: a linear search, a time stamp on each way, and recursion. */

#define NO_KEY UINT64_MAX

typedef struct {
  uint64_t key;
  int64_t stamp; /* Negative while empty, and the lowest is taken first. */
  bool dirty;
} Way;

typedef struct {
  CacheShape shape;
  Way *ways;
  bool *turns; /* Tree-PLRU, as a binary heap for each set. */
  int64_t clock;
  uint64_t random, hits, misses, evictions, fetches;
} Naive;

static Naive naive_new(CacheShape shape, uint64_t seed, Arena *arena) {
  size_t count = (size_t)shape.sets * shape.ways;
  Naive naive = {shape, arena_allocate(arena, count, sizeof(Way)),
                 arena_allocate(arena, 4 * count, 1), .clock = shape.ways, .random = seed};
  for (size_t i = 0; i < count; i++)
    naive.ways[i] = (Way){NO_KEY, (int64_t)(i % shape.ways) - shape.ways};
  return naive;
}

static Way *naive_set(const Naive *naive, uint64_t key) {
  return naive->ways + key % naive->shape.sets * naive->shape.ways;
}

static Way *naive_find(const Naive *naive, uint64_t key) {
  for (Way *set = naive_set(naive, key), *way = set; way < set + naive->shape.ways; way++)
    if (way->key == key) return way;
  return NULL;
}

/* Follows the tree to its victim, or to the way `used` while turning each node away from it. */
static uint32_t naive_walk(Naive *naive, uint64_t key, const Way *used) {
  Way *set = naive_set(naive, key);
  bool *turns = naive->turns + 4 * (set - naive->ways);
  uint32_t first = 0;
  for (uint32_t node = 1, count = naive->shape.ways; count > 1;) {
    uint32_t left = count / 2;
    bool right = used ? used - set >= first + left : turns[node];
    if (used) turns[node] = !right;
    node = 2 * node + right;
    first += right ? left : 0;
    count = right ? count - left : left;
  }
  return first;
}

static Way *naive_lookup(Naive *naive, uint64_t key) {
  Way *way = naive_find(naive, key);
  ++*(way ? &naive->hits : &naive->misses);
  if (way && naive->shape.policy == POLICY_LRU) way->stamp = ++naive->clock;
  if (way) naive_walk(naive, key, way);
  return way;
}

/* Returns what was there. */
static Way naive_fill(Naive *naive, uint64_t key, bool dirty) {
  Way *set = naive_set(naive, key), *chosen = set;
  for (Way *way = set; way < set + naive->shape.ways; way++)
    if (way->stamp < chosen->stamp) chosen = way;
  if (chosen->key != NO_KEY) {
    naive->evictions++;
    if (naive->shape.policy == POLICY_PLRU) chosen = set + naive_walk(naive, key, NULL);
    if (naive->shape.policy == POLICY_RANDOM)
      chosen = set + random_below(&naive->random, naive->shape.ways);
  }
  Way old = *chosen;
  *chosen = (Way){key, ++naive->clock, dirty};
  naive_walk(naive, key, chosen);
  return old;
}

static void naive_invalidate(Naive *naive, Way *way) { *way = (Way){NO_KEY, -++naive->clock}; }

typedef struct {
  Hierarchy wiring;
  Naive caches[MAX_LEVELS];
} NaiveHierarchy;

static int naive_access(NaiveHierarchy *all, int level, uint64_t address, bool write,
                        bool whole_line);

static void naive_send_down(NaiveHierarchy *all, int level, Way old) {
  const Hierarchy *wiring = &all->wiring;
  int next = level + 1;
  if (old.key == NO_KEY || next == wiring->levels) return;
  if (wiring->victim[next]) {
    Way *copy = naive_find(&all->caches[next], old.key);
    if (copy)
      copy->dirty |= old.dirty;
    else
      naive_send_down(all, next, naive_fill(&all->caches[next], old.key, old.dirty));
  } else if (old.dirty) {
    naive_access(all, next, old.key << wiring->line_shift[level], true,
                 wiring->line_shift[next] == wiring->line_shift[level]);
  }
}

static int naive_access(NaiveHierarchy *all, int level, uint64_t address, bool write,
                        bool whole_line) {
  if (level == all->wiring.levels) return level;
  Naive *cache = &all->caches[level];
  uint64_t key = address >> all->wiring.line_shift[level];
  Way *way = naive_lookup(cache, key);
  if (way && all->wiring.victim[level]) {
    if (way->dirty) naive_send_down(all, level, *way);
    naive_invalidate(cache, way);
  } else if (way) {
    way->dirty |= write;
  }
  if (way) return level;
  cache->fetches += !whole_line;
  int source = whole_line ? level : naive_access(all, level + 1, address, false, false);
  if (!all->wiring.victim[level]) naive_send_down(all, level, naive_fill(cache, key, write));
  return source;
}

/* The tests. */

static int32_t slot_of(const Cache *cache, const Naive *naive, const Way *way) {
  if (!way) return NO_SLOT;
  uint32_t index = (uint32_t)(way - naive->ways);
  return cache_slot(cache, index / naive->shape.ways, index % naive->shape.ways);
}

static uint64_t key_if_valid(uint64_t key, LineState state) {
  return state == LINE_INVALID ? NO_KEY : key;
}

static void assert_same_state(const Cache *cache, const Naive *naive) {
  assert_int_equal(cache->hits, naive->hits);
  assert_int_equal(cache->misses, naive->misses);
  assert_int_equal(cache->evictions, naive->evictions);
  for (const Way *way = naive->ways; way < naive->ways + naive->shape.sets * naive->shape.ways;
       way++) {
    int32_t slot = slot_of(cache, naive, way);
    assert_int_equal(key_if_valid(cache->keys[slot], cache->states[slot]), way->key);
    assert_int_equal(cache->states[slot] == LINE_DIRTY, way->dirty);
  }
}

/* The two ways to use a cache. */
typedef struct {
  int32_t (*find)(const Cache *, uint64_t);
  int32_t (*lookup)(Cache *, uint64_t);
  Fill (*fill)(Cache *, uint64_t, bool);
} Method;

static int32_t find_by_simd(const Cache *cache, uint64_t key) {
  SimdCache simd = simd_open(cache);
  size_t slot;
  return simd_find(&simd, key, &slot) ? (int32_t)slot : NO_SLOT;
}

static int32_t lookup_by_simd(Cache *cache, uint64_t key) {
  SimdCache simd = simd_open(cache);
  size_t slot;
  bool hit = simd_lookup(&simd, key, &slot);
  simd_close(&simd, cache);
  return hit ? (int32_t)slot : NO_SLOT;
}

static Fill fill_by_simd(Cache *cache, uint64_t key, bool dirty) {
  SimdCache simd = simd_open(cache);
  Fill fill = simd_fill(&simd, key, dirty);
  simd_close(&simd, cache);
  return fill;
}

static const Method methods[] = {{cache_find, cache_lookup, cache_fill},
                                 {find_by_simd, lookup_by_simd, fill_by_simd}};

static void use_key(Cache *cache, Naive *naive, uint64_t key, uint64_t *random, Method method) {
  if (random_below(random, 8) == 0) {
    Way *way = naive_find(naive, key);
    assert_int_equal(method.find(cache, key), slot_of(cache, naive, way));
    if (!way) return;
    cache_invalidate(cache, slot_of(cache, naive, way));
    naive_invalidate(naive, way);
    return;
  }
  Way *way = naive_lookup(naive, key);
  assert_int_equal(method.lookup(cache, key), slot_of(cache, naive, way));
  if (way) return;
  bool dirty = random_below(random, 2);
  Way old = naive_fill(naive, key, dirty);
  Fill fill = method.fill(cache, key, dirty);
  assert_int_equal(fill.slot, slot_of(cache, naive, naive_find(naive, key)));
  assert_int_equal(key_if_valid(fill.evicted, fill.evicted_state), old.key);
  assert_int_equal(fill.evicted_state == LINE_DIRTY, old.dirty);
}

static void check_methods(CacheShape shape, const uint64_t *keys, uint32_t key_count,
                          const Method *choices, uint32_t choice_count) {
  Arena arena = {0};
  Cache cache;
  uint64_t random = shape.sets * 1000 + shape.ways;
  cache_init(&cache, shape, 7, &arena);
  Naive naive = naive_new(shape, 7, &arena);
  for (uint32_t i = 0; i < 2000 + 2 * key_count; i++) {
    uint32_t choice = random_below(&random, key_count);
    Method method = choices[random_below(&random, choice_count)];
    use_key(&cache, &naive, keys ? keys[choice] : choice, &random, method);
  }
  assert_true(cache.hits > 0 && cache.evictions > 0);
  assert_same_state(&cache, &naive);
  arena_free(&arena);
}

/* Each method alone, and then the two taking turns on one cache. */
static void check_shape(CacheShape shape, const uint64_t *keys, uint32_t key_count) {
  for (size_t i = 0; i < COUNT(methods); i++) check_methods(shape, keys, key_count, &methods[i], 1);
  check_methods(shape, keys, key_count, methods, COUNT(methods));
}

TEST(every_shape_and_policy_matches_the_reference) {
  const uint32_t sets[] = {1, 2, 3, 8, 13}, many_ways[] = {31, 32, 33, 64, 200};
  for (Policy policy = 0; policy_names[policy]; policy++)
    for (size_t i = 0; i < COUNT(sets); i++)
      for (uint32_t j = 0; j < 25 + COUNT(many_ways); j++) {
        uint32_t ways = j < 25 ? j + 1 : many_ways[j - 25];
        check_shape((CacheShape){sets[i], ways, policy}, NULL, 2 * sets[i] * ways);
      }
}

TEST(the_most_ways_match_the_reference) {
  for (Policy policy = 0; policy_names[policy]; policy++)
    check_shape((CacheShape){1, CACHE_MAX_WAYS, policy}, NULL, 2 * CACHE_MAX_WAYS);
}

/* Theirs is also the fingerprint of an empty way, and the first is its key. */
TEST(keys_with_one_fingerprint_are_told_apart) {
  uint64_t keys[41] = {0};
  for (uint64_t found = 1, key = 0; found < COUNT(keys); key++)
    if (fingerprint_of(key) == 0) keys[found++] = key;
  for (Policy policy = 0; policy_names[policy]; policy++)
    for (uint32_t ways = 1; ways <= 20; ways++)
      check_shape((CacheShape){1, ways, policy}, keys, COUNT(keys));
}

/* The textbook's string for Belady's anomaly, whose counts are known. */
TEST(fifo_can_miss_more_with_more_ways) {
  const uint64_t keys[] = {1, 2, 3, 4, 1, 2, 5, 1, 2, 3, 4, 5};
  const struct {
    CacheShape shape;
    uint64_t misses;
  } cases[] = {{{1, 3, POLICY_FIFO}, 9},
               {{1, 4, POLICY_FIFO}, 10},
               {{1, 3, POLICY_LRU}, 10},
               {{1, 4, POLICY_LRU}, 8}};
  for (size_t i = 0; i < COUNT(cases); i++) {
    Arena arena = {0};
    Cache cache;
    cache_init(&cache, cases[i].shape, 0, &arena);
    for (size_t k = 0; k < COUNT(keys); k++)
      if (cache_lookup(&cache, keys[k]) == NO_SLOT) cache_fill(&cache, keys[k], false);
    assert_int_equal(cache.misses, cases[i].misses);
    arena_free(&arena);
  }
}

/* Half of the levels are the kind that hierarchy_run has its own loop for. */
static NaiveHierarchy random_hierarchy(uint64_t *random, Arena *arena) {
  NaiveHierarchy all = {.wiring.levels = 1 + (int)random_below(random, MAX_LEVELS)};
  Hierarchy *wiring = &all.wiring;
  uint8_t shift = (uint8_t)random_below(random, 7);
  for (int level = 0; level < wiring->levels; level++) {
    CacheShape shape = {1U << random_below(random, 4), 1 + random_below(random, 16), POLICY_LRU};
    if (random_below(random, 2)) {
      shape = (CacheShape){1 + random_below(random, 9), 1 + random_below(random, 20),
                           random_below(random, 4)};
      wiring->victim[level] = level && random_below(random, 2);
      if (level && !wiring->victim[level]) shift += random_below(random, 2);
    }
    wiring->line_shift[level] = shift;
    wiring->caches[level] = arena_allocate(arena, 1, sizeof(Cache));
    cache_init(wiring->caches[level], shape, (uint64_t)level, arena);
    all.caches[level] = naive_new(shape, (uint64_t)level, arena);
  }
  return all;
}

static uint64_t random_line(uint64_t *random) {
  return (uint64_t)random_below(random, 2) << 50 |
         random_below(random, 4U << random_below(random, 8));
}

static void assert_same_levels(const NaiveHierarchy *all) {
  for (int level = 0; level < all->wiring.levels; level++)
    assert_same_state(all->wiring.caches[level], &all->caches[level]);
}

TEST(single_accesses_match_the_reference) {
  const RequestKind kinds[] = {REQUEST_READ, REQUEST_READ, REQUEST_READ, REQUEST_WRITE,
                               REQUEST_WRITE_LINE};
  for (uint64_t seed = 0; seed < 400; seed++) {
    Arena arena = {0};
    uint64_t random = seed;
    NaiveHierarchy all = random_hierarchy(&random, &arena);
    for (int i = 0; i < 2000; i++) {
      uint64_t address = random_line(&random) << all.wiring.line_shift[0];
      RequestKind kind = kinds[random_below(&random, COUNT(kinds))];
      assert_int_equal(
          hierarchy_access(&all.wiring, address, kind),
          naive_access(&all, 0, address, kind != REQUEST_READ, kind == REQUEST_WRITE_LINE));
    }
    assert_same_levels(&all);
    arena_free(&arena);
  }
}

TEST(runs_match_the_reference) {
  const RequestKind kinds[] = {REQUEST_READ, REQUEST_WRITE, REQUEST_WRITE_LINE};
  for (uint64_t seed = 0; seed < 400; seed++) {
    Arena arena = {0};
    uint64_t random = seed, fetches[MAX_LEVELS] = {0};
    NaiveHierarchy all = random_hierarchy(&random, &arena);
    for (int run = 0; run < 4; run++) {
      LineRequest requests[1200];
      size_t count = random_below(&random, COUNT(requests));
      for (size_t i = 0; i < count; i++) {
        uint64_t line = random_line(&random);
        RequestKind kind = kinds[random_below(&random, COUNT(kinds))];
        requests[i] = request_for(line, kind);
        naive_access(&all, 0, line << all.wiring.line_shift[0], kind != REQUEST_READ,
                     kind == REQUEST_WRITE_LINE);
      }
      hierarchy_run(&all.wiring, requests, count, fetches);
      assert_same_levels(&all);
    }
    for (int level = 0; level < all.wiring.levels; level++)
      assert_int_equal(fetches[level], all.caches[level].fetches);
    arena_free(&arena);
  }
}

TEST(a_victim_level_adds_its_size_to_the_level_above) {
  Arena arena = {0};
  Cache first, second;
  cache_init(&first, (CacheShape){1, 4, POLICY_LRU}, 0, &arena);
  cache_init(&second, (CacheShape){1, 6, POLICY_LRU}, 0, &arena);
  Hierarchy hierarchy = {.levels = 2, .caches = {&first, &second}, .victim = {false, true}};
  for (int pass = 0; pass < 3; pass++)
    for (uint64_t line = 0; line < 10; line++)
      assert_int_equal(hierarchy_access(&hierarchy, line, REQUEST_READ), pass ? 1 : 2);
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_shape_and_policy_matches_the_reference),
      cmocka_unit_test(the_most_ways_match_the_reference),
      cmocka_unit_test(keys_with_one_fingerprint_are_told_apart),
      cmocka_unit_test(fifo_can_miss_more_with_more_ways),
      cmocka_unit_test(single_accesses_match_the_reference),
      cmocka_unit_test(runs_match_the_reference),
      cmocka_unit_test(a_victim_level_adds_its_size_to_the_level_above),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
