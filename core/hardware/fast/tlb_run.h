/* Many translations at once, with the same result as tlb_translate on each.
 *
 * As in hierarchy_run.h, they go through one level at a time. Nothing else may use the TLB between
 * the beginning and the end. */
#pragma once

#include "core/hardware/fast/lru_rows.h"

typedef struct {
  Tlb *tlb;
  TlbLevel levels[MAX_TLB_LEVELS];
  int level_in_rows; /* Or tlb->levels, for none. */
  LruRows rows;
} TlbRunner;

/* `expected` is roughly how many translations there will be in all. */
void tlb_runner_begin(TlbRunner *runner, Tlb *tlb, Region region, uint64_t expected);
void tlb_runner_run(TlbRunner *runner, PageRun run, uint64_t misses[MAX_TLB_LEVELS]);
void tlb_runner_end(TlbRunner *runner);
