/* One level of a TLB that is fully associative and LRU, in constant time per translation.
 *
 * First-level TLBs are usually of this kind, with so many ways that ageing them all is slow. */
#pragma once

#include "core/hardware/fast/page_run.h"

/* Whether the level is of this kind, and the run is long enough to repay setting the queue up. */
bool lru_queue_suits(const TlbLevel *level, const PageRun *run);
void lru_queue_serve(const TlbLevel *level, PageRun *run);
