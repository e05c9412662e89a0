/* Simulating an experiment, for the time that one of its samples takes.
 *
 * Each call that has a budget takes its work from it, in accesses' worth. */
#pragma once

#include "core/analysis/experiment.h"
#include "core/sim/run.h"

typedef struct {
  Scenario *scenario; /* Both are NULL if it passes one of the simulator's limits. */
  Run *run;
} Trial;

Trial trial_start(const Rig *rig, Setup setup, Arrangement arrangement, int64_t *budget);

/* Returns true, with the trial freed, once the answer is set. That is NAN past a limit. */
bool trial_advance(Trial *trial, int64_t *budget, double *answer_ns);
void trial_free(Trial *trial);

double experiment_ns(const Rig *rig, Setup setup, int64_t *budget); /* A whole trial at once. */

/* {"cause": ns} for the median sample. The causes add up to it. NULL past a limit. */
cJSON *experiment_ledger(const Rig *rig, Setup setup);
