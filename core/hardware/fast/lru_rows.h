/* One level of a TLB that is set-associative and LRU, without a branch per translation.
 *
 * Second-level TLBs are usually of this kind. Few of a region's pages fall in one set, so a byte
 * tells them apart exactly, and a whole set fits in one SIMD row of names and one of ages. The rows
 * stand in for the level from the beginning to the end. */
#pragma once

#include "core/hardware/fast/lanes.h"
#include "core/hardware/fast/page_run.h"

enum { ROWS_MAX_SETS = 512 };

typedef struct {
  _Alignas(4 * BYTE_LANES) ByteLanes names;
  int8_t ages[BYTE_LANES + 1]; /* The extra one is the oldest age, which is a miss's. */
} Row;

typedef struct {
  const TlbLevel *level;
  int set_bits;
  Row rows[ROWS_MAX_SETS]; /* From the set of the region's first page. */
} LruRows;

/* Whether the level is of this kind, and this many translations would repay making the rows. */
bool lru_rows_suit(const TlbLevel *level, uint64_t translations);

void lru_rows_begin(LruRows *rows, const TlbLevel *level);
void lru_rows_serve(LruRows *rows, PageRun *run);
void lru_rows_end(const LruRows *rows);
