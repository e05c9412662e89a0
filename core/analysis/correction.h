/* Corrects the memory fit's costs for what its estimates leave out.
 *
 * The memory fit works from miss curves. The simulator has more in it: page tables and the kernel's
 * data take room in the caches, and prefetched lines push others out. So each chase is simulated
 * once on the fitted machine. Whatever that adds to the row's estimate is taken as explained, and
 * the costs are found again from the rest. The shapes stay as they are. */
#pragma once

#include "core/analysis/experiment.h"
#include "core/analysis/memory_fit.h"

/* Start from {0}. */
typedef struct {
  SeriesKind series;
  size_t row;
  double accesses; /* Simulated so far. */
} Correction;

/* Simulates one row. Returns true once the rig's machine holds the corrected costs. */
bool correction_step(Correction *correction, MemoryFit *fit, Rig *rig, int64_t *budget);
