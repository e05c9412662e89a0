#include "tests/probe/synthetic.h"

#define SERVER "pack:2 l3:1(size=33554432) l2:2(size=1048576) l1d:1(size=32768) core:1 pu:2"

static void expect_pair(Topology topology, unsigned home, unsigned other, Pair pair) {
  assert_int_equal(topology.home->os_index, home);
  assert_int_equal(topology.other->os_index, other);
  assert_int_equal(topology.pair, pair);
  topology_close(&topology);
}

TEST(prefers_another_core_under_the_same_cache) {
  expect_pair(choose_among(load_synthetic(SERVER), "0-7"), 7, 5, PAIR_CORES);
}

TEST(stays_inside_a_set_that_does_not_start_at_zero) {
  expect_pair(choose_among(load_synthetic(SERVER), "1-3"), 3, 1, PAIR_CORES);
}

TEST(labels_siblings_when_there_is_nothing_else) {
  expect_pair(choose_among(load_synthetic(SERVER), "2-3"), 3, 2, PAIR_SMT);
}

TEST(prefers_another_socket_to_a_sibling) {
  expect_pair(choose_among(load_synthetic(SERVER), "0,4-5"), 5, 0, PAIR_DISTANT);
}

static hwloc_topology_t two_fast_then_two_frugal(void) {
  hwloc_topology_t hwloc = load_synthetic("l3:1 core:4 pu:1");
  hwloc_cpuset_t cpus = hwloc_bitmap_alloc();
  hwloc_bitmap_list_sscanf(cpus, "0-1");
  assert_int_equal(hwloc_cpukinds_register(hwloc, cpus, 1, 0, NULL, 0), 0);
  hwloc_bitmap_list_sscanf(cpus, "2-3");
  assert_int_equal(hwloc_cpukinds_register(hwloc, cpus, 0, 0, NULL, 0), 0);
  hwloc_bitmap_free(cpus);
  return hwloc;
}

TEST(measures_on_two_fast_cores_of_a_hybrid) {
  expect_pair(choose_among(two_fast_then_two_frugal(), "0-3"), 1, 0, PAIR_CORES);
}

TEST(labels_a_fast_core_paired_with_a_frugal_one) {
  expect_pair(choose_among(two_fast_then_two_frugal(), "1-3"), 1, 3, PAIR_HYBRID);
}

static void expect_description(Topology topology, const char *part) {
  cJSON *machine = cJSON_CreateObject();
  topology_describe(&topology, machine);
  char *text = cJSON_PrintUnformatted(machine);
  assert_contains(text, part);
  cJSON_free(text);
  cJSON_Delete(machine);
  topology_close(&topology);
}

TEST(describes_the_home_cpus_caches_from_the_inside_out) {
  expect_description(choose_among(load_synthetic(SERVER), "0-7"),
                     "[{\"level\":1,\"size_bytes\":32768,\"line_bytes\":64,\"shared_by\":2},"
                     "{\"level\":2,\"size_bytes\":1048576,\"line_bytes\":64,\"shared_by\":2},"
                     "{\"level\":3,\"size_bytes\":33554432,\"line_bytes\":64,\"shared_by\":4}]");
}

TEST(copes_with_one_cpu_that_reports_no_caches) {
  expect_description(choose_among(load_synthetic("pu:4"), "2"),
                     "\"allowed_cpus\":1,\"line_bytes\":64,\"caches\":[],\"pinning\":true,"
                     "\"home_cpu\":2}");
}

TEST(a_pin_that_does_not_hold_is_noticed) {
  Topology topology = choose_among(load_synthetic(SERVER), "0-7");
  assert_true(topology_move(&topology, topology.home));
  assert_false(topology_pin(&topology, topology.home));
  topology_close(&topology);
}

TEST(prefers_quiet_cores_and_then_quiet_cpus) {
  expect_pair(choose_beside(load_synthetic(SERVER), "0-7", "6"), 3, 1, PAIR_CORES);
  expect_pair(choose_beside(load_synthetic(SERVER), "4-7", "7"), 5, 6, PAIR_CORES);
  expect_pair(choose_beside(load_synthetic(SERVER), "0-7", "0-7"), 7, 5, PAIR_CORES);
}

static bool avoids(Topology *topology, const char *busy_cpus) {
  hwloc_cpuset_t busy = set_of(busy_cpus);
  bool changed = topology_avoid(topology, busy);
  hwloc_bitmap_free(busy);
  return changed;
}

TEST(leaves_a_cpu_that_becomes_busy_only_for_a_pair_that_measures_the_same) {
  Topology server = choose_among(load_synthetic(SERVER), "0-7");
  assert_false(avoids(&server, "0"));
  assert_true(avoids(&server, "7"));
  expect_pair(server, 3, 1, PAIR_CORES);

  Topology hybrid = choose_among(two_fast_then_two_frugal(), "0-3");
  assert_false(avoids(&hybrid, "0-1"));
  expect_pair(hybrid, 1, 0, PAIR_CORES);
}

static void add_kind(hwloc_topology_t hwloc, const char *cpus, int rank, char *mhz, char *name,
                     char *value) {
  struct hwloc_info_s facts[] = {{"FrequencyMaxMHz", mhz}, {name, value}};
  hwloc_cpuset_t set = set_of(cpus);
  assert_int_equal(hwloc_cpukinds_register(hwloc, set, rank, name ? 2 : 1, facts, 0), 0);
  hwloc_bitmap_free(set);
}

/* Two chiplets of equal cores. The two with the highest rating are on different ones. */
static hwloc_topology_t frequency_bins(void) {
  hwloc_topology_t hwloc = load_synthetic("l3:2 core:2 pu:1");
  add_kind(hwloc, "0,2", 2, "6001", NULL, NULL);
  add_kind(hwloc, "1", 1, "5837", NULL, NULL);
  add_kind(hwloc, "3", 0, "5352", NULL, NULL);
  return hwloc;
}

TEST(cores_that_differ_only_in_frequency_are_alike_and_a_shared_cache_comes_first) {
  expect_pair(choose_among(frequency_bins(), "0-3"), 2, 3, PAIR_CORES);
  expect_pair(choose_among(frequency_bins(), "0,1,2"), 0, 1, PAIR_CORES);
}

static hwloc_topology_t two_kinds(const char *shape, char *name, char *fast, char *frugal) {
  hwloc_topology_t hwloc = load_synthetic(shape);
  add_kind(hwloc, "0", 1, "5100", name, fast);
  add_kind(hwloc, "1", 0, "3900", name, frugal);
  return hwloc;
}

TEST(cores_of_different_types_or_capacities_are_hybrid) {
  const char *shape = "l3:1 core:2 pu:1";
  expect_pair(choose_among(two_kinds(shape, "CoreType", "IntelCore", "IntelAtom"), "0-1"), 0, 1,
              PAIR_HYBRID);
  expect_pair(choose_among(two_kinds(shape, "LinuxCapacity", "1024", "446"), "0-1"), 0, 1,
              PAIR_HYBRID);
  expect_pair(choose_among(two_kinds(shape, "LinuxCapacity", "1024", "1007"), "0-1"), 0, 1,
              PAIR_CORES);
}

TEST(sharing_is_recorded_apart_from_kind) {
  hwloc_topology_t apart = two_kinds("l3:2 core:1 pu:1", "LinuxCapacity", "1024", "446");
  expect_description(choose_among(apart, "0-1"),
                     "\"pair\":\"distant\",\"shared_cache_level\":0,\"cores_alike\":false");
  expect_description(choose_among(load_synthetic(SERVER), "0-7"),
                     "\"pair\":\"cores\",\"shared_cache_level\":3,\"cores_alike\":true");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(prefers_another_core_under_the_same_cache),
      cmocka_unit_test(stays_inside_a_set_that_does_not_start_at_zero),
      cmocka_unit_test(labels_siblings_when_there_is_nothing_else),
      cmocka_unit_test(prefers_another_socket_to_a_sibling),
      cmocka_unit_test(measures_on_two_fast_cores_of_a_hybrid),
      cmocka_unit_test(labels_a_fast_core_paired_with_a_frugal_one),
      cmocka_unit_test(describes_the_home_cpus_caches_from_the_inside_out),
      cmocka_unit_test(copes_with_one_cpu_that_reports_no_caches),
      cmocka_unit_test(a_pin_that_does_not_hold_is_noticed),
      cmocka_unit_test(prefers_quiet_cores_and_then_quiet_cpus),
      cmocka_unit_test(leaves_a_cpu_that_becomes_busy_only_for_a_pair_that_measures_the_same),
      cmocka_unit_test(
          cores_that_differ_only_in_frequency_are_alike_and_a_shared_cache_comes_first),
      cmocka_unit_test(cores_of_different_types_or_capacities_are_hybrid),
      cmocka_unit_test(sharing_is_recorded_apart_from_kind),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
