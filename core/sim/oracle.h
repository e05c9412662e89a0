/* Tells SJF and STCF how much of its CPU burst a task has left, by reading its program. */
#pragma once

#include "core/sim/state.h"

Oracle oracle_for(const Sim *sim);
