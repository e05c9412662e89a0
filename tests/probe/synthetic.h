/* Machines that we lack, from hwloc's synthetic descriptions. */
#pragma once

#include "probe/topology.h"
#include "tests/support/test.h"

static inline hwloc_topology_t load_synthetic(const char *description) {
  hwloc_topology_t hwloc;
  assert_int_equal(hwloc_topology_init(&hwloc), 0);
  assert_int_equal(hwloc_topology_set_synthetic(hwloc, description), 0);
  assert_int_equal(hwloc_topology_load(hwloc), 0);
  return hwloc;
}

/* `cpus` is a list such as "2-3,6". */
static inline hwloc_cpuset_t set_of(const char *cpus) {
  hwloc_cpuset_t set = hwloc_bitmap_alloc();
  hwloc_bitmap_list_sscanf(set, cpus);
  return set;
}

static inline Topology choose_beside(hwloc_topology_t hwloc, const char *cpus,
                                     const char *busy_cpus) {
  hwloc_cpuset_t allowed = set_of(cpus);
  hwloc_cpuset_t busy = set_of(busy_cpus);
  Topology topology = topology_choose(hwloc, allowed, busy);
  hwloc_bitmap_free(allowed);
  hwloc_bitmap_free(busy);
  return topology;
}

static inline Topology choose_among(hwloc_topology_t hwloc, const char *cpus) {
  return choose_beside(hwloc, cpus, "");
}
