/* Fits one of the figures in amounts.h, by trying amounts in the simulator.
 *
 * It starts from nothing and works upwards. At each amount it simulates the rows that show the
 * figure, and adds up their errors. It keeps the amount with the least or, of several that the rows
 * cannot tell apart, the middle one. */
#pragma once

#include "core/analysis/amounts.h"

/* Start from {.kind = ...}. */
typedef struct {
  AmountKind kind;
  int step;
  double best_error;
  double least, most; /* The amounts between these fit equally well. */
  double value;
  bool fitted; /* Otherwise it is assumed, for want of rows. */
} AmountFit;

/* Tries one amount on the rig's machine, whose caches and TLBs must have been fitted. Returns true
 * once that machine holds the figure. The next call then starts afresh. */
bool amount_fit_step(AmountFit *fit, const Results *calibration, Rig *rig, int64_t *budget);
