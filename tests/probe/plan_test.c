#include "probe/plan.h"
#include "tests/probe/synthetic.h"

static Topology topology;

static Plan make(Scope scope, const char *cpus, size_t page_bytes) {
  topology = choose_among(load_synthetic("l3:1 core:2 pu:1"), cpus);
  return plan_make(scope, &topology, (Granularity){.page_bytes = page_bytes, .clock_step_ns = 1});
}

static void finish(Plan *plan) {
  plan_free(plan);
  topology_close(&topology);
}

static int count(const Plan *plan, Experiment experiment) {
  int found = 0;
  for (size_t i = 0; i < plan->count; i++) found += plan->points[i].experiment == experiment;
  return found;
}

TEST(a_default_run_covers_the_whole_grid) {
  Plan plan = make((Scope){0}, "0-1", 4 * KIB);
  assert_int_equal(count(&plan, PINGPONG), 2 * 3 * 2);
  assert_int_equal(count(&plan, RING), 3 * 10 * 4);
  assert_int_equal(count(&plan, MIGRATE), 10 * 4);
  assert_int_equal(count(&plan, TLB_RING), 2 * 9 * 3);
  assert_int_equal(count(&plan, RING_FREE), 0);
  finish(&plan);
}

TEST(a_quick_run_leaves_out_no_experiment) {
  Plan plan = make((Scope){.quick = true}, "0-1", 4 * KIB);
  for (Experiment experiment = CLOCK; experiment <= REFERENCE; experiment++)
    assert_true(count(&plan, experiment) > 0 || experiment == RING_FREE);
  finish(&plan);
}

TEST(each_test_follows_its_baseline_in_the_same_rounds) {
  Plan plan = make((Scope){0}, "0-1", 4 * KIB);
  Point solo = {0};
  for (const Point *point = plan.points; point < plan.points + plan.count; point++) {
    if (point->experiment == SOLO) solo = *point;
    if (point->experiment != RING && point->experiment != MIGRATE) continue;
    assert_int_equal(point->bytes * point->tasks, solo.bytes);
    assert_true(point->pattern == solo.pattern && point->access == solo.access);
    assert_true(point->warm_up_passes == solo.warm_up_passes && point->warm_up_passes >= 2);
    for (int round = 0; round < plan.rounds; round++)
      assert_int_equal(plan_visits(&plan, point, round), plan_visits(&plan, &solo, round));
  }
  finish(&plan);
}

TEST(a_footprint_point_directly_follows_the_same_pass_alone) {
  Plan plan = make((Scope){0}, "0-1", 4 * KIB);
  assert_int_equal(count(&plan, FOOTPRINT), 22);
  for (const Point *point = plan.points; point < plan.points + plan.count; point++) {
    if (point->experiment != FOOTPRINT) continue;
    const Point *alone = point - 1;
    assert_int_equal(alone->experiment, point->pages ? TLB_SOLO : SOLO);
    assert_true(point->bytes == alone->bytes && point->pages == alone->pages && !alone->flush);
    assert_true(point->planned_visits == alone->planned_visits && point->phase == alone->phase);
    assert_int_equal(point->peer, PEER_THREAD);
  }
  finish(&plan);
}

TEST(every_point_gets_its_visits_and_fits_in_one) {
  for (int quick = 0; quick <= 1; quick++) {
    Plan plan = make((Scope){.quick = quick}, "0-1", 4 * KIB);
    for (const Point *point = plan.points; point < plan.points + plan.count; point++) {
      int visits = 0;
      for (int round = 0; round < plan.rounds; round++) visits += plan_visits(&plan, point, round);
      assert_int_equal(visits, point->planned_visits);
      assert_in_range(visits, 1, plan.rounds);
      assert_in_range(point->samples_per_visit, 1, VISIT_MAX_SAMPLES);
    }
    finish(&plan);
  }
}

TEST(buffers_stay_within_the_stated_memory_at_any_page_size) {
  for (size_t page_bytes = 4 * KIB; page_bytes <= 64 * KIB; page_bytes *= 4) {
    Plan plan = make((Scope){0}, "0-1", page_bytes);
    for (const Point *point = plan.points; point < plan.points + plan.count; point++)
      assert_in_range(point->tasks * (point->bytes + point->pages * page_bytes), 0,
                      page_bytes == 4 * KIB ? 64 * MIB : 128 * MIB);
    finish(&plan);
  }
}

TEST(one_cpu_keeps_the_rings_and_explains_the_rest) {
  Plan plan = make((Scope){0}, "1", 4 * KIB);
  assert_int_equal(count(&plan, RING), 120);
  assert_int_equal(count(&plan, IDLE_HANDOVER), 0);
  assert_int_equal(count(&plan, MOVE) + count(&plan, HANDOVER) + count(&plan, MIGRATE), 0);
  assert_int_equal(cJSON_GetArraySize(plan.skipped), 7);
  finish(&plan);
}

static int passes_for(int64_t clock_step_ns, Experiment experiment, size_t bytes) {
  topology = choose_among(load_synthetic("l3:1 core:2 pu:1"), "0-1");
  Plan plan = plan_make((Scope){0}, &topology, (Granularity){4 * KIB, clock_step_ns});
  const Point *point = plan.points;
  while (point->experiment != experiment || point->bytes != bytes) point++;
  int passes = point->passes_per_sample;
  finish(&plan);
  return passes;
}

TEST(only_passes_too_short_for_the_clock_are_averaged) {
  assert_int_equal(passes_for(1, SOLO, 4 * KIB), 1);
  assert_in_range(passes_for(100, SOLO, 4 * KIB), 100, 256);
  assert_in_range(passes_for(100, RING, 16 * KIB), 10, 100);
  assert_int_equal(passes_for(100, RING, 16 * KIB), passes_for(100, SOLO, 16 * KIB));
  assert_int_equal(passes_for(100, SOLO, MIB), 1);
}

TEST(round_trips_alone_are_spread_over_more_rounds) {
  Plan alone = make((Scope){.only = 1U << PINGPONG | 1U << SELF_PIPE}, "0-1", 4 * KIB);
  for (size_t i = 0; i < alone.count; i++) assert_int_equal(alone.points[i].planned_visits, 48);
  finish(&alone);
  Plan with_passes = make((Scope){.only = 1U << PINGPONG | 1U << SOLO}, "0-1", 4 * KIB);
  assert_int_equal(with_passes.rounds, 12);
  finish(&with_passes);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_default_run_covers_the_whole_grid),
      cmocka_unit_test(a_quick_run_leaves_out_no_experiment),
      cmocka_unit_test(each_test_follows_its_baseline_in_the_same_rounds),
      cmocka_unit_test(a_footprint_point_directly_follows_the_same_pass_alone),
      cmocka_unit_test(every_point_gets_its_visits_and_fits_in_one),
      cmocka_unit_test(buffers_stay_within_the_stated_memory_at_any_page_size),
      cmocka_unit_test(one_cpu_keeps_the_rings_and_explains_the_rest),
      cmocka_unit_test(only_passes_too_short_for_the_clock_are_averaged),
      cmocka_unit_test(round_trips_alone_are_spread_over_more_rounds),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
