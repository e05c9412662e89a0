/* How often one access of a solo pass misses each level, for the levels' present shapes. These are
 * estimates from miss curves, which are quick enough for the fit to try thousands of shapes. */
#pragma once

#include "core/analysis/memory_model.h"

/* Each sets counts[level's miss_cost]. Only what missed the level above reaches a level, so it
 * cannot miss more often than that one did. */
void count_tlb_misses(const MemoryModel *model, const SoloPass *pass, double counts[MAX_COSTS]);

/* The observation's other counts, and its known time, must be set already. */
void count_cache_misses(const MemoryModel *model, const SoloSeries *series, const SoloPass *pass,
                        Observation *observation);
