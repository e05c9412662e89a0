/* Outside traffic: its arrivals, and what they do to a set. */
#include "tests/support/test.h"

#include "core/hardware/traffic.h"
#include <math.h>

static const CacheShape shape = {.sets = 4096, .ways = 16, .policy = POLICY_LRU};

TEST(half_a_turnover_brings_half_a_cacheful_with_poissons_spread) {
  Arena arena = {0};
  const Traffic *traffic = traffic_new(shape, 2 * MS, 1, &arena);
  double sum = 0;
  double sum_of_squares = 0;
  for (uint32_t set = 0; set < shape.sets; set++) {
    double arrivals = traffic_arrivals(traffic, shape, set, 1 * MS);
    sum += arrivals;
    sum_of_squares += arrivals * arrivals;
  }
  double mean = sum / shape.sets;
  assert_true(fabs(mean - 8) < 0.15);
  assert_true(fabs(sum_of_squares / shape.sets - mean * mean - 8) < 0.6);
  arena_free(&arena);
}

TEST(a_line_that_a_picture_shows_as_gone_stays_gone) {
  Arena arena = {0};
  const Traffic *traffic = traffic_new(shape, 1 * MS, 1, &arena);
  for (uint32_t set = 0; set < 64; set++) {
    uint32_t earlier = 0;
    for (Time now = 0; now <= 10 * MS; now += 10 * US) {
      uint32_t arrivals = traffic_arrivals(traffic, shape, set, now);
      assert_true(arrivals >= earlier);
      earlier = arrivals;
    }
    assert_int_equal(earlier, shape.ways);
  }
  arena_free(&arena);
}

TEST(outside_lines_take_the_oldest_ways_and_are_then_the_newest) {
  Arena arena = {0};
  Cache cache;
  cache_init(&cache, (CacheShape){.sets = 1, .ways = 4, .policy = POLICY_LRU}, 1, &arena);
  for (uint64_t key = 1; key <= 4; key++) cache_fill(&cache, key, false);
  cache_lookup(&cache, 1);
  cache_displace(&cache, 0, 2);
  assert_int_equal(cache_find(&cache, 2), NO_SLOT);
  assert_int_equal(cache_find(&cache, 3), NO_SLOT);
  assert_int_equal(cache_fill(&cache, 5, false).evicted, 4);
  assert_int_equal(cache_fill(&cache, 6, false).evicted, 1);
  assert_true(cache_fill(&cache, 7, false).evicted == OUTSIDE_KEY);
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(half_a_turnover_brings_half_a_cacheful_with_poissons_spread),
      cmocka_unit_test(a_line_that_a_picture_shows_as_gone_stays_gone),
      cmocka_unit_test(outside_lines_take_the_oldest_ways_and_are_then_the_newest),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
