/* Which tasks are user threads, and which kernel threads carry them. sim/runtime.h runs them. */
#pragma once

#include "core/workload/workload.h"

/* Makes a runtime for the latest group, whose tasks will be its carriers. */
bool workload_add_runtime(Workload *workload, int *runtime, Error *error);

/* The runtime whose carriers are the group with this name. */
bool workload_find_runtime(const Workload *workload, const char *name, int *runtime, Error *error);

/* A user thread's runtime does this by itself, with no system call. */
bool runtime_serves(const Op *op);

/* The kernel knows nothing of a runtime's locks and signals, so nobody else may use them. */
bool workload_check_runtime_channels(const Workload *workload, Error *error);
