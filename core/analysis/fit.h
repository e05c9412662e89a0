/* Calibration: the machine that explains a results file's calibration rows (docs/prediction.md).
 *
 * Caches and TLBs come first (memory_fit.h), and the kernel's share of them (footprint_fit.h). Then
 * each remaining cost is adjusted until the simulator, running the experiment that shows it best,
 * agrees with the measurement. */
#pragma once

#include "core/analysis/experiment.h"
#include "core/analysis/footprint_fit.h"
#include "core/analysis/memory_fit.h"

typedef struct {
  Results calibration; /* A view of the file with no other rows, so that none can be read. */
  Rig rig;
  Machine machine; /* The textbook's, and then with the fitted caches and TLBs. */
  MemoryFit memory;
  FootprintFit footprint;
  bool memory_done, footprint_done, done;
  struct {
    int level;
    int step;
    double best_bytes, best_error;
  } sleep;           /* The search for what a sleep costs each private cache. */
  size_t adjustment; /* The next to be made. */
  cJSON *figures;
} Fit;

void fit_init(Fit *fit, const Results *results);
void fit_free(Fit *fit);
void fit_step(Fit *fit, int64_t *budget); /* A short one, until `done`. */

/* Why a prediction for this setup would rest on nothing, or NULL. */
const char *fit_lacks(const Fit *fit, Setup setup);
