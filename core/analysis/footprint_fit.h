/* Fits what the kernel itself takes from the TLB and the caches, to the footprint rows.
 *
 * Each of the two figures tries amounts up to the size of the first level that it crowds. It keeps
 * the one whose simulated rows lose as much against their baselines as the measured ones did. */
#pragma once

#include "core/analysis/experiment.h"

typedef enum {
  FOOTPRINT_PAGES, /* That a call touches. */
  FOOTPRINT_BYTES, /* Of the kernel's data for one task. */
} FootprintKind;

/* Start from {.kind = ...}. */
typedef struct {
  FootprintKind kind;
  int step;
  double best_error;
  double least, most; /* The amounts between these fit equally well. */
  double value;
  bool fitted; /* Otherwise it is assumed, for want of rows. */
} FootprintFit;

/* Tries one amount on the rig's machine, whose caches and TLBs must have been fitted. Returns true
 * once that machine holds the figure. */
bool footprint_fit_step(FootprintFit *fit, const Results *calibration, Rig *rig, int64_t *budget);
