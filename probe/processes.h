/* Running a visit's tasks, as processes or as the threads of one, and seeing them all end. */
#pragma once

#include "probe/task.h"
#include <signal.h>

bool run_tasks(Task *tasks, const volatile sig_atomic_t *stop, Error *error);
