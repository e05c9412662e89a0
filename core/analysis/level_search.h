/* One level's turn in the memory fit: it tries every capacity and policy, while the other levels
 * stand still. The last cache also tries every rate of outside traffic. */
#pragma once

#include "core/analysis/memory_model.h"

/* A level, by its place among the caches or the TLBs. */
typedef struct {
  FittedHierarchy *hierarchy;
  int index;
} LevelPlace;

/* Leaves the level with the best shape, and returns whether that is a new one. */
bool level_search(MemoryModel *model, LevelPlace place, int64_t *budget);
