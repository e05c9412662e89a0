/* What a scenario gives for the textbook's exercise in translating addresses: the lists that its
 * `access` operations read, the page tables, and what the TLB holds at the start. */
#pragma once

#include "core/hardware/page_table.h"

enum { MAX_LISTED_ADDRESSES = 4096, MAX_TABLE_ENTRIES = 4096, FRAME_BITS = 24 };

typedef struct {
  uint64_t *addresses; /* Virtual, in bytes. */
  size_t count;
  uint64_t pages; /* From page 0 to the highest that it names. */
  bool hex;       /* Some were written in hexadecimal. */
} AddressList;

typedef struct {
  PageTables tables;
  VirtualPage *preloaded; /* The first task's pages that start in the TLB, oldest first. */
  size_t preloaded_count;

  /* How numbers are written for the reader. */
  bool hex;
  int page_number_bits, frame_number_bits;
} Paging;
