/* A machine: the shapes of its caches and TLBs, and what each primitive costs.
 *
 * Read from JSON (docs/machines.md). Presets are in data/machines. */
#pragma once

#include "core/hardware/hierarchy.h"
#include "core/util/time.h"

enum { MAX_TLB_LEVELS = 2, PERMILLE = 1000 };
enum {
  MAX_KERNEL_PAGES = 256,
  MAX_TASK_FOOTPRINT_BYTES = 64 * KIB,
  MAX_SLEEP_LOSS_BYTES = 16 * MIB,
  MAX_HOST_TABLE_LINES = 3,
  MAX_L1_PREFETCH_PAGES = 64,
};

/* The whole time of an access served from one place. */
typedef struct {
  Time by[2][2]; /* Indexed by two truths: by[prefetched][write]. */
} AccessCost;

typedef struct {
  CacheShape shape;
  bool shared, victim;
  AccessCost cost;
  int sleep_loss_lines; /* Foreign lines that arrive while the core sleeps. */
} CacheLevel;

typedef enum {
  COST_TRAP,      /* Changing mode, each way. */
  COST_REGISTERS, /* Saving or restoring the user registers. */
  COST_ISOLATE,   /* Swapping to or from the kernel's own page table. */
  COST_TICK,
  COST_SYSCALL, /* The body of a call that returns at once. */
  COST_PIPE,
  COST_FUTEX,
  COST_WAKE,      /* Making a sleeper runnable. */
  COST_IDLE_WAKE, /* Bringing an idle core back. */
  COST_PICK,
  COST_BARRIER, /* IBPB. */
  COST_ADDRESS_SPACE,
  COST_VECTOR_KIB, /* Saving or restoring 1 KiB of FP and vector state. */
  COST_SWAP,
  COST_FINISH,
  COST_MIGRATE,
  COST_USER_SWITCH, /* From one user thread to another, without the kernel. */
  COST_INSTRUCTION,
  COST_MISPREDICT,
  COSTS
} Cost;
extern const char *const cost_names[];

typedef struct {
  int line_shift, page_shift;
  int sample_shift; /* A simulated line stands for 2^this real ones (sampling.h). */
  int levels, private_levels;
  CacheLevel caches[MAX_LEVELS];
  AccessCost memory, transfer; /* Transfer: from another core's private cache. */
  AccessCost idle_transfer;    /* The same, when that core is asleep. */
  Time turnover; /* Of the last cache, by outside traffic (traffic.h). Zero for none. */
  int tlb_levels;
  CacheShape tlbs[MAX_TLB_LEVELS];
  Time tlb2_hit, walk;
  bool cached_walks;        /* A walk reads its page-table entry through the caches. */
  int host_table_permille;  /* Lines of a host's page table that it also reads, per 1,000 walks. */
  int stream_walk_permille; /* The share of a TLB miss that a prefetched access still waits for. */
  bool pair_prefetch;       /* A miss in L2 also fetches the other line of its aligned pair. */
  int pair_permille;        /* The share that do, of those misses that another cache serves. */
  int memory_pair_permille; /* The same, of those that go to memory. */
  int l1_prefetch_pages;    /* How many pages L1's prefetcher follows (prefetch.h). */
  int kernel_pages;         /* Touched on each kernel entry. */
  int task_lines; /* The kernel's data for one task, touched on each visit to the kernel. */
  int predictor_entries;
  Time costs[COSTS];
  bool exact_slices; /* Its timer keeps the textbook's time. See docs/scheduling.md. */
} Machine;

/* A page holds 2^this lines. */
static inline int machine_offset_bits(const Machine *machine) {
  return machine->page_shift - machine->line_shift;
}
