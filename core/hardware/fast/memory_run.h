/* Many accesses at once, with the same result as memory_access on each.
 *
 * The TLB and the caches do not affect each other, so each takes a whole run in turn. They only
 * count how many accesses each level served. The prices are cost.h's.
 *
 * Begin a Runner, give it runs one after another, and end it before anything else uses the memory.
 * The TLB must hold no stale translation under the context's tag. */
#pragma once

#include "core/hardware/fast/flood.h"
#include "core/hardware/fast/tlb_run.h"
#include "core/hardware/memory.h"

/* Whether that holds for a machine. With any of these refinements, an access depends on the time,
 * or on how the one before it fared, or its sets are not where the fast paths look. */
static inline bool machine_allows_runs(const Machine *machine) {
  return machine->turnover == 0 && !machine->cached_walks && machine->l1_prefetch_pages == 0 &&
         !machine->tlbs[L1].hashed && !machine->tlbs[L2].hashed;
}

/* What all of a Runner's accesses have in common. */
typedef struct {
  VirtualPage first_page; /* Of the region that they fall in. */
  uint32_t region_pages;
  bool write;
  bool sequential;   /* Each line is the one after the last. */
  bool distinct;     /* No line comes twice. */
  uint64_t expected; /* Roughly how many there will be, to judge what is worth preparing. */
} RunPlan;

/* Lines and pages count from the start of the region. */
typedef struct {
  const uint32_t *lines;
  size_t count; /* At most RUN_MAX. */

  /* For a sampled chase (sampling.h). */
  const uint32_t *tlb_pages; /* NULL otherwise. */
  bool weighed;
} AccessRun;

enum { MAX_PLACED_PAGES = 1 << 14 };

typedef struct {
  TlbRunner tlb;
  Memory *memory;
  Context context;
  RunPlan plan;
  Time tlb_time, cache_time; /* So far. */
  Flood flood;
  bool placed;
  LineRequest moves[MAX_PLACED_PAGES]; /* By page, if placed. */
} Runner;

void runner_begin(Runner *runner, Memory *memory, const Context *context, const RunPlan *plan);
void runner_run(Runner *runner, const AccessRun *run);
void runner_end(Runner *runner);
