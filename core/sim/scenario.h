/* A scenario: a machine, a kernel's settings, and the tasks to run. Never changed by a simulation.
 *
 * formats/scenario_file.h reads one from JSON. */
#pragma once

#include "core/kernel/arch.h"
#include "core/workload/program.h"

enum { MAX_CORES = 64, MAX_TASKS = 20000, MAX_GRAINS = 4, MAX_TOTAL_OPS = 1000000 };
#define MAX_EVENTS 30e6
#define MAX_ACCESSES 500e6

typedef enum { ROUND_ROBIN, EEVDF } Scheduler;
typedef enum { IBPB_OFF, IBPB_CONDITIONAL, IBPB_ALWAYS } Ibpb;
typedef enum { OS_LINUX, OS_MACOS } Os;
typedef enum { FORGET_NONE, FORGET_TMP, FORGET_ACC } Forget;

typedef struct {
  const Arch *arch;
  Tagging tagging;
  int asid_bits;
  bool flush, pti, wake_preempts;
  Ibpb ibpb;
  Scheduler scheduler;
  Time slice, tick; /* With no tick, a timer is set for the end of each slice. */
  int instructions; /* If set, a slice is this many arithmetic instructions. */
  Os os;
  Forget forget;
  int vector_bytes;
} Kernel;

typedef struct {
  int64_t acc, tmp, vector;
  int pc;
} Registers;

/* One entry of "tasks". Its members share a CPU quota. */
typedef struct {
  char name[24];
  int first, count;
  Time quota, period;
} Group;

typedef struct {
  char name[32];
  int group;
  int colour;    /* In pictures. */
  SpaceId space; /* KERNEL_SPACE for a kernel thread. */
  Program program;
  uint64_t affinity;
  int weight;
  bool background, protect, blocked;
  Registers registers;
  uint64_t first_page; /* Of its own memory. What is shared starts at page 0. */
} TaskSpec;

/* Something that takes a core away at random times. */
typedef struct {
  Time every, lasts;
  uint64_t cores;
} Disturbance;

/* What happened in an event. Several may hold at once. */
typedef enum {
  ON_PHASE = 1 << 0,
  ON_TURN = 1 << 1,
  ON_SWITCH = 1 << 2,
  ON_SPACE = 1 << 3,
  ON_CALL = 1 << 4,
  ON_WAKE = 1 << 5,
  ON_WORK = 1 << 6,
  ON_INSTRUCTION = 1 << 7,
  ON_BRANCH = 1 << 8,
  ON_LAP = 1 << 9,
  ON_PASS = 1 << 10,
  ON_BATCH = 1 << 11,
  ON_ACCESS = 1 << 12,
  ON_DISPATCH = 1 << 13, /* A turn begins, other than the idle task's. */
  ON_STAGE = 1 << 14,    /* Each of the architecture's steps, taken or skipped. */
  ON_INTERVAL = 1 << 15,
} Happening;

/* A way to step: the happenings to stop at. */
typedef struct {
  char name[24];
  unsigned stops;
  int first;       /* If set, the step after this many is the end of the run. */
  bool foreground; /* Passes over what background and idle tasks do. */
} Grain;

typedef struct {
  Machine machine;
  Kernel kernel;
  int cores;
  uint64_t seed;
  Group *groups;
  TaskSpec *tasks;
  size_t group_count, task_count;
  int spaces;                 /* With the kernel's. */
  bool uses_memory, protects; /* Whether any task does. */
  Symbols symbols;
  Disturbance steal, interrupts;
  struct {
    int channel;
    Time gap; /* The mean. Zero for no arrivals. */
  } arrivals;
  Time duration; /* Zero: until the foreground tasks end. */
  int switches;  /* If set, end once this many have been completed. */
  int batch;     /* Accesses in an ON_BATCH event. */
  Time interval; /* Between ON_INTERVAL events, or zero. */
  Grain grains[MAX_GRAINS];
  int grain_count;
  unsigned stops; /* Of any grain. */
} Scenario;

static inline bool scenario_uses_memory(const Scenario *scenario) { return scenario->uses_memory; }

/* Work is counted in memory accesses. One counts for more where it takes longer to simulate: in
 * very wide caches, or among many cores. */
static inline uint64_t access_work(const Scenario *scenario) {
  enum { USUAL_WAYS = 256, WAYS_PER_ACCESS = 64, CORES_PER_ACCESS = 8 };
  const Machine *machine = &scenario->machine;
  int ways = -USUAL_WAYS;
  for (int level = 0; level < machine->levels; level++)
    ways += (int)machine->caches[level].shape.ways;
  for (int level = 0; level < machine->tlb_levels; level++) ways += (int)machine->tlbs[level].ways;
  return 1U + (unsigned)(MAX(ways, 0) / WAYS_PER_ACCESS + (scenario->cores - 1) / CORES_PER_ACCESS);
}
