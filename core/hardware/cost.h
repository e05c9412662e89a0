/* What an access costs: the time to translate its address, plus the time to get its line.
 *
 * An access to the line after the last one counts as prefetched. The prefetcher has run ahead of
 * it, and so has hidden part of both waits. */
#pragma once

#include "core/hardware/machine.h"

/* Whether another core's cache had to supply a line or give it up, and that core's state. */
typedef enum { NO_TRANSFER, TRANSFER_FROM_BUSY, TRANSFER_FROM_IDLE } Transfer;

/* Where a line came from. */
typedef struct {
  int level; /* The first of this core's levels that had it. Memory is `levels`. */
  Transfer transfer;
} LineSource;

/* The first level of the TLB is searched alongside the L1 cache, so a hit there is free. */
static inline Time cost_of_translation(const Machine *machine, int tlb_level, bool prefetched) {
  if (tlb_level == L1) return 0;
  Time time = tlb_level == machine->tlb_levels ? machine->walk : machine->tlb2_hit;
  if (prefetched) return time * machine->stream_walk_permille / PERMILLE;
  return time;
}

/* A level's cost is the whole latency of a line found there, the misses above it included. */
static inline Time cost_of_line(const Machine *machine, LineSource source, bool prefetched,
                                bool write) {
  if (source.transfer == TRANSFER_FROM_BUSY) return machine->transfer.by[prefetched][write];
  if (source.transfer == TRANSFER_FROM_IDLE) return machine->idle_transfer.by[prefetched][write];
  if (source.level == machine->levels) return machine->memory.by[prefetched][write];
  return machine->caches[source.level].cost.by[prefetched][write];
}

/* The most that the two halves of an access can take. The fast paths need to know how many accesses
 * are certain to fit in a time. */
typedef struct {
  Time translation, line;
} WorstCase;

WorstCase cost_at_worst(const Machine *machine);
