/* The memory system: each core's TLB and caches, and the whole course of one access.
 *
 * An access is translated (tlb.h, page_map.h), looked up in the core's caches (hierarchy.h), kept
 * coherent with other cores' caches (coherence.h), and given its time (cost.h). A miss may fetch a
 * neighbouring line too (prefetch.h). fast/memory_run.h makes many accesses at once, with the same
 * result.
 * Not modelled: instruction fetch, bandwidth limits, NUMA. */
#pragma once

#include "core/hardware/cost.h"
#include "core/hardware/prefetch.h"
#include "core/hardware/sampling.h"
#include "core/hardware/snoop_filter.h"

typedef struct {
  Tlb tlb;
  Hierarchy hierarchy;
  uint64_t next_line; /* The virtual line that the sequential prefetcher expects. */
  L1Prefetcher l1_prefetcher;
  int last_task; /* The last to use memory here, unless the kernel has run since. */
  bool asleep;
  bool sleep_loss_due; /* The caches have yet to lose what the last sleep cost them. */
  uint64_t accesses, walks, wrong_translations, transfers;
} CoreMemory;

typedef struct {
  const Machine *machine;
  PageMap page_map;
  CoreMemory *cores;
  int core_count;
  SnoopFilter snoop_filter;
  WorstCase worst_case;
} Memory;

/* Whose access it is, which is what the MMU holds, and when. */
typedef struct {
  int core;
  Tag tag;
  SpaceId space;
  Time now; /* When a stretch of accesses begins. */
} Context;

/* What happened to one access. */
typedef struct {
  Translation translation;
  LineSource source;
  Time tlb_time, cache_time;
} Access;

void memory_init(Memory *memory, const Machine *machine, int cores, int spaces, uint64_t seed,
                 Arena *arena);

/* `page` is the line's own, except in a sampled chase (sampling.h). */
void memory_access(Memory *memory, const Context *context, VirtualPage page, uint64_t virtual_line,
                   bool write, Access *access);

/* The second half of an access alone: gets a line of `owner`'s into the core's caches. */
LineSource memory_fetch(Memory *memory, int core, SpaceId owner, uint64_t virtual_line,
                        bool prefetched, bool write);

/* The first half alone, for the kernel's own pages. It is not counted as an access or a walk. */
Time memory_translate(Memory *memory, Context context, VirtualPage page);

/* The kernel tells the memory system of these, since each changes what the caches will hold. */
void memory_enter_kernel(Memory *memory, int core);
void memory_sleep(Memory *memory, int core);
void memory_wake(Memory *memory, int core);

/* Call before a task's accesses. Returns how many lines of others it brought in. */
int memory_catch_up(Memory *memory, int core, int task);

static inline uint64_t memory_physical_line(const Memory *memory, SpaceId owner,
                                            uint64_t virtual_line) {
  uint64_t line = page_map_line(&memory->page_map, owner, virtual_line);
  if (memory->machine->sample_shift) return sampling_recolour(&memory->page_map, line);
  return line;
}
