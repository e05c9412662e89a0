/* Calibration: the machine that explains a results file's calibration rows (docs/prediction.md).
 *
 * It starts from the textbook machine, and each stage works on what the ones before have left.
 * Caches and TLBs come first (memory_fit.h). Then come the prefetchers, and what the kernel and a
 * sleep take from the caches (amount_fit.h). The kernel's costs are last (cost_fit.h). */
#pragma once

#include "core/analysis/amount_fit.h"
#include "core/analysis/correction.h"
#include "core/analysis/cost_fit.h"

/* It must stay where it was initialised. */
typedef struct {
  Results calibration; /* A view of the file with no other rows, so that none can be read. */
  Rig rig;
  bool clock_measured;
  size_t stages_done;
  MemoryFit memory;
  AmountFit amounts[AMOUNTS];
  Correction correction;
  CostFigure costs[COST_FITS];
  int costs_done;
} Fit;

void fit_init(Fit *fit, const Results *results);
void fit_free(Fit *fit);
void fit_step(Fit *fit, int64_t *budget); /* A short one. */
bool fit_is_done(const Fit *fit);

/* Why a prediction for this setup would rest on nothing, or NULL. */
const char *fit_lacks(const Fit *fit, Setup setup);

/* A finished fit as JSON (fit_json.c): a scenario's "machine", and a list of figures to show. */
cJSON *fit_machine_json(const Fit *fit, const char *name);
cJSON *fit_figures_json(const Fit *fit);
