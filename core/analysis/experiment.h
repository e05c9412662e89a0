/* The probe's experiments, as scenarios. A prediction is simply the same experiment, simulated. */
#pragma once

#include "core/formats/results.h"
#include "core/sim/scenario.h"

/* Everything that an experiment may depend on besides its setup. It holds nothing from a check row.
 */
typedef struct {
  Machine machine;
  KernelConfig kernel;
  int cpus;
  Time clock_time; /* Every timed pass includes one reading of the clock. */

  /* A pass of a few dozen accesses is too short for that to be near enough. Part of the reading
   * overlaps the pass, and after a switch the timing code may itself be cold. This takes the place
   * of clock_time there. */
  Time short_timing;
} Rig;

/* An unpinned ring lies between two arrangements. The likely one gives each task a core, if the
 * machine has enough. */
typedef enum { LIKELY, OPPOSITE } Arrangement;

/* The median of its samples is the prediction. NULL if it passes one of the simulator's limits. */
Scenario *experiment_scenario(const Rig *rig, Setup setup, Arrangement arrangement);

/* The same as a scenario file, given the rig's machine as JSON. */
cJSON *experiment_file(const Rig *rig, Setup setup, const cJSON *machine);

enum { L3 = 2 }; /* Its place among the caches. */

/* How the rig's machine is cut down for one experiment. */
typedef struct {
  int sample_shift;
  uint32_t l3_sets;  /* Zero if the L3 is left as it is. */
  bool no_footprint; /* The kernel's is left out. */
} Shortcuts;
Shortcuts experiment_shortcuts(const Rig *rig, Setup setup);

enum { WARM_UP_LAPS = 2 };
int experiment_timed_laps(const Rig *rig, Setup setup);
double experiment_accesses(const Rig *rig, Setup setup); /* That a run of it simulates. */

/* Whether the fit can afford to simulate it, in one step and perhaps many times. */
bool experiment_is_quick(const Rig *rig, Setup setup);
