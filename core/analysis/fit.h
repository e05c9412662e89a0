/* Calibration: the machine that explains a results file's calibration rows (docs/prediction.md).
 *
 * It starts from the textbook machine, and each stage works on what the ones before have left.
 * Caches and TLBs come first (memory_fit.h). Then comes what the kernel takes from them
 * (footprint_fit.h), and what a sleep does (sleep_fit.h). The kernel's costs are last (cost_fit.h).
 */
#pragma once

#include "core/analysis/cost_fit.h"
#include "core/analysis/footprint_fit.h"
#include "core/analysis/memory_fit.h"
#include "core/analysis/sleep_fit.h"

typedef enum {
  FIT_MEMORY,
  FIT_KERNEL_PAGES,
  FIT_TASK_BYTES,
  FIT_L1_SLEEP,
  FIT_L2_SLEEP,
  FIT_COSTS,
  FIT_DONE,
} FitStage;

/* It must stay where it was initialised. */
typedef struct {
  Results calibration; /* A view of the file with no other rows, so that none can be read. */
  Rig rig;
  bool clock_measured;
  FitStage stage;
  MemoryFit memory;
  FootprintFit kernel_pages, task_bytes;
  SleepFit l1_sleep, l2_sleep;
  CostFigure costs[COST_FITS];
  int costs_done;
} Fit;

void fit_init(Fit *fit, const Results *results);
void fit_free(Fit *fit);
void fit_step(Fit *fit, int64_t *budget); /* A short one. */
static inline bool fit_is_done(const Fit *fit) { return fit->stage == FIT_DONE; }

/* Why a prediction for this setup would rest on nothing, or NULL. */
const char *fit_lacks(const Fit *fit, Setup setup);

/* A finished fit as JSON (fit_json.c): a scenario's "machine", and a list of figures to show. */
cJSON *fit_machine_json(const Fit *fit, const char *name);
cJSON *fit_figures_json(const Fit *fit);
