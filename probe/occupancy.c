#include "probe/occupancy.h"

#include "probe/clock.h"
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LOOK_NS = 50000000 };

#define CROWDED_CPUS 0.25 /* Other work crowds the probe if it takes this much of one CPU. */

static int64_t timeval_ns(struct timeval time) {
  return (int64_t)time.tv_sec * NS_PER_S + (int64_t)time.tv_usec * 1000;
}

static int64_t cpu_time_ns(int who) {
  struct rusage usage = {0};
  getrusage(who, &usage);
  return timeval_ns(usage.ru_utime) + timeval_ns(usage.ru_stime);
}

/* The line is "cpuN", and then ticks: user, nice, system, idle, iowait, irq, softirq and steal.
 * Some sandboxes give only zeros, which say nothing. */
static bool read_cpu(const char *line, CpuTimes *times) {
  long long idle;
  long long iowait;
  long long stolen;
  if (strncmp(line, "cpu", 3) != 0 || !isdigit((unsigned char)line[3])) return false;
  int fields = sscanf(line, "cpu%u %*s %*s %*s %lld %lld %*s %*s %lld", &times->cpu, &idle, &iowait,
                      &stolen);
  if (fields != 4 || idle == 0) return false;
  int64_t tick_ns = NS_PER_S / sysconf(_SC_CLK_TCK);
  times->idle_ns = (idle + iowait) * tick_ns;
  times->stolen_ns = stolen * tick_ns;
  return true;
}

Occupancy occupancy_now(void) {
  Occupancy now = {.wall_ns = now_ns(),
                   .own_ns = cpu_time_ns(RUSAGE_SELF) + cpu_time_ns(RUSAGE_CHILDREN)};
  FILE *file = fopen("/proc/stat", "r");
  if (!file) return now;
  char line[256];
  while (fgets(line, sizeof line, file)) {
    CpuTimes times;
    if (read_cpu(line, &times)) APPEND(now.cpus, now.count, times);
  }
  fclose(file);
  return now;
}

Occupancy occupancy_since(const Occupancy *start) {
  Occupancy stretch = occupancy_now();
  stretch.wall_ns -= start->wall_ns;
  stretch.own_ns -= start->own_ns;
  if (stretch.count != start->count) stretch.count = 0; /* A CPU came or went. */
  for (size_t i = 0; i < stretch.count; i++) {
    stretch.cpus[i].idle_ns -= start->cpus[i].idle_ns;
    stretch.cpus[i].stolen_ns -= start->cpus[i].stolen_ns;
  }
  return stretch;
}

void occupancy_free(Occupancy *occupancy) {
  free(occupancy->cpus);
  *occupancy = (Occupancy){0};
}

typedef struct {
  int cpus;
  int64_t idle_ns;
  int64_t stolen_ns;
} Totals;

static Totals totals_over(const Occupancy *stretch, hwloc_const_cpuset_t cpus) {
  Totals totals = {0};
  for (size_t i = 0; i < stretch->count; i++) {
    if (!hwloc_bitmap_isset(cpus, stretch->cpus[i].cpu)) continue;
    totals.cpus++;
    totals.idle_ns += stretch->cpus[i].idle_ns;
    totals.stolen_ns += stretch->cpus[i].stolen_ns;
  }
  return totals;
}

/* The time that the probe could have had is what it used, and what nobody did. Some of its own time
 * may have been spent on other CPUs, which can only make these look less crowded than they were. */
bool occupancy_is_crowded(const Occupancy *stretch, hwloc_const_cpuset_t cpus, int wanted) {
  Totals totals = totals_over(stretch, cpus);
  if (totals.cpus < wanted) return false;
  double available_cpus = (double)(totals.idle_ns + stretch->own_ns) / (double)stretch->wall_ns;
  return available_cpus < wanted - CROWDED_CPUS;
}

bool occupancy_is_mostly_stolen(const Occupancy *stretch, hwloc_const_cpuset_t cpus) {
  Totals totals = totals_over(stretch, cpus);
  int64_t taken_ns = totals.cpus * stretch->wall_ns - totals.idle_ns - stretch->own_ns;
  return totals.stolen_ns > 0 && totals.stolen_ns > taken_ns / 2;
}

hwloc_cpuset_t find_busy_cpus(void) {
  Occupancy start = occupancy_now();
  sleep_briefly(LOOK_NS);
  Occupancy look = occupancy_since(&start);
  hwloc_cpuset_t busy = hwloc_bitmap_alloc();
  for (size_t i = 0; i < look.count; i++)
    if (look.cpus[i].idle_ns < look.wall_ns / 2) hwloc_bitmap_set(busy, look.cpus[i].cpu);
  occupancy_free(&start);
  occupancy_free(&look);
  return busy;
}
