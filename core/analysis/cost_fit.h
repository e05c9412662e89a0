/* Fits the kernel's costs, and the cost of taking a line from another core.
 *
 * No experiment shows one cost alone. So they are fitted in an order in which each experiment adds
 * one new thing: a bare call, then a pipe, then a switch between threads, and so on. Each is scaled
 * until the simulated experiment takes as long as the measured one. Costs that no experiment can
 * tell apart move together, in the textbook machine's proportions. */
#pragma once

#include "core/analysis/experiment.h"

enum { COST_FITS = 15 };

typedef enum { PART_KERNEL, PART_TRANSFER, PART_IDLE_TRANSFER } MachinePart;

typedef struct {
  const char *title;
  Time time;
  bool fitted; /* Otherwise it is assumed, for want of a row that shows it. */
  MachinePart part;
} CostFigure;

/* Makes one of the fits on the rig's machine. Call it for each position in turn. */
CostFigure cost_fit(int position, const Results *calibration, Rig *rig, int64_t *budget);
