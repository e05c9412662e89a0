/* All the evidence about one run, ready to be judged.
 *
 * Different tools that watch one run complete each other: vmstat gives the machine's rate, pidstat
 * names a process, and nproc turns shares into cores. Two runs are another matter. A figure made
 * from both is one that nobody measured, so they are kept apart. */
#pragma once

#include "core/explain/evidence.h"

typedef struct {
  const Evidence *reports; /* In the order of the paste. */
  size_t count;
  Label title;

  /* What the reports say between them. Each has the whole run's context. */
  Evidence machine;
  Evidence tasks; /* Of a program, or of some tasks. */
  Evidence lead;  /* Whichever of the two counted more of the switches. */
} Observation;

/* How many reports from the front of the list belong to one run. `previous` is the report before
 * the list, or NULL. */
size_t count_reports_of_one_run(const Evidence *previous, const Evidence *reports, size_t count);

Observation observation_of(const Evidence *reports, size_t count); /* Borrows the reports. */
