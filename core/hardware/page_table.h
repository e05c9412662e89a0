/* Page tables that a scenario spells out, as a textbook's exercise does.
 *
 * Most programs need none: all of their pages are present, and page_map.h places them. A process
 * that lists its addresses has an entry here for each page that it may use. One sorted array holds
 * the entries of every address space.
 * Not modelled: protection bits, and running out of frames. */
#pragma once

#include "core/hardware/tlb.h"

typedef uint32_t Frame;

typedef enum {
  PAGE_INVALID, /* It is not part of the address space. So is any page that has no entry. */
  PAGE_ON_DISK,
  PAGE_PRESENT,
} PageState;

typedef struct {
  SpaceId space;
  VirtualPage page;
  PageState state;
  Frame frame; /* If it is present. */
} PageTableEntry;

typedef struct {
  PageTableEntry *entries;
  size_t count;
  Frame next_free_frame; /* Above every frame that is in use. */
} PageTables;

/* Call after adding entries, and before looking for one. */
void page_tables_sort(PageTables *tables);

PageTableEntry *page_tables_find(const PageTables *tables, SpaceId space, VirtualPage page);

/* Page faults change the tables, so each simulation has a copy of its own. */
PageTables page_tables_copy(const PageTables *tables, Arena *arena);
