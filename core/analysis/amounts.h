/* The figures that are found by trying amounts (amount_fit.h). Each is shown by the
 * rows of one calibration experiment. */
#pragma once

#include "core/analysis/experiment.h"

typedef enum {
  AMOUNT_PAIR_SHARE,
  AMOUNT_MEMORY_PAIR_SHARE,
  AMOUNT_L1_PREFETCH_PAGES,
  AMOUNT_KERNEL_PAGES,
  AMOUNT_TASK_BYTES,
  AMOUNT_SHORT_TIMING,
  AMOUNT_HOST_TABLE_LINES,
  AMOUNT_STREAM_WALK,
  AMOUNT_L1_SLEEP_LOSS,
  AMOUNT_L2_SLEEP_LOSS,
  AMOUNTS
} AmountKind;

typedef struct {
  const char *title;
  Unit unit;
  bool whole; /* It is a count. */

  /* The amounts to try run from nothing to the largest, in equal steps. */
  double (*largest)(const Rig *rig);
  int steps;
  void (*set)(Rig *rig, double amount);

  /* Whether a row depends on it, and on nothing that is still to be fitted. */
  bool (*shown_by)(Setup row, const Machine *machine);

  /* A row that is like this one but for the figure, or NULL. The two are compared by their
   * difference, so that a fault elsewhere in the fit is not blamed on this figure. */
  Setup (*baseline)(Setup row);

  /* For a file with no such rows. */
  double assumed_on_x86, assumed_elsewhere;
} Amount;

extern const Amount amounts[AMOUNTS];

double amount_assumed(AmountKind kind, const Results *results, const Rig *rig);
