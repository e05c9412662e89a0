/* Fits how much of a private cache others take while its core sleeps, to the idle-solo rows. */
#pragma once

#include "core/analysis/experiment.h"

/* Start from {.level = ...}. */
typedef struct {
  int level;
  int step;
  double best_error, best_bytes;
  bool fitted; /* Otherwise none is assumed, for want of rows. */
} SleepFit;

/* Tries one amount on the rig's machine. Returns true once that machine holds the best. */
bool sleep_fit_step(SleepFit *fit, const Results *calibration, Rig *rig, int64_t *budget);
