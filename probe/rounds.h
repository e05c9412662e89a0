/* Working through a plan: its rounds, and then more for the visits that were disturbed. */
#pragma once

#include "probe/plan.h"
#include <signal.h>

typedef struct {
  const volatile sig_atomic_t *stop; /* Set by a signal handler to abandon the run. */
  /* A round past the plan's last is one of retakes. */
  void (*on_progress)(int round, int rounds, const char *experiment);
} Observer;

/* How the run went. */
typedef struct {
  bool watched;    /* Disturbance could be detected. */
  bool hurried;    /* It wasted so much time that some visits were given up. */
  int cpu_changes; /* The times that the probe left its CPUs for quieter ones. */
} Course;

/* Fills in the points' visits. A point whose visit fails is listed as skipped, and the run goes on.
 * `topology` is the plan's. */
Course run_rounds(Plan *plan, Topology *topology, Observer observer);
