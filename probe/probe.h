/* Runs a plan on this machine, and describes what it found as a results file. */
#pragma once

#include "probe/rounds.h"

/* Returns the file's contents, or NULL if the run was stopped or no visit could be made. `topology`
 * is the plan's, and `label` may be NULL. */
cJSON *probe_run(Plan *plan, Topology *topology, const char *label, Observer observer,
                 Error *error);

/* The file's text, with each row on a line of its own. The caller frees it. */
char *probe_print(const cJSON *results);
