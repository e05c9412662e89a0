/* A snoop filter: which cores may hold lines of a page, so that the others need not be searched.
 *
 * It may name a core that holds nothing, but never leaves out one that holds something. So it saves
 * the simulator time and changes no result. Pages share the entries of one table, and a core counts
 * only if it has also used the page's address space. */
#pragma once

#include "core/hardware/tlb.h"
#include "core/util/random.h"

typedef uint64_t CoreSet; /* A bit for each core. */
enum { SNOOP_FILTER_ENTRIES = 1 << 14 };

typedef struct {
  CoreSet *by_space;
  CoreSet *by_page;
  uint32_t page_mask;
} SnoopFilter;

static inline CoreSet core_set_of(int core) { return (CoreSet)1 << core; }

static inline void snoop_filter_init(SnoopFilter *filter, int cores, int spaces, Arena *arena) {
  uint32_t entries = cores > 1 ? SNOOP_FILTER_ENTRIES : 1;
  filter->by_space = arena_allocate(arena, (size_t)spaces, sizeof(CoreSet));
  filter->by_page = arena_allocate(arena, entries, sizeof(CoreSet));
  filter->page_mask = entries - 1;
}

/* Notes that a core is using a page, and returns the other cores that may hold its lines. */
static inline CoreSet snoop_filter_visit(const SnoopFilter *filter, int core, SpaceId space,
                                         VirtualPage page) {
  CoreSet self = core_set_of(core);
  CoreSet *of_space = &filter->by_space[space];
  CoreSet *of_page = &filter->by_page[(scramble(space) + page) & filter->page_mask];
  CoreSet visitors = *of_space & *of_page;
  if (!(visitors & self)) {
    *of_space |= self;
    *of_page |= self;
  }
  return visitors & ~self;
}
