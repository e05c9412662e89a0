/* The four instructions that work on registers: load, square, add and mul.
 *
 * Each is run twice: on the core's registers, and on a private copy that no kernel can spoil. Where
 * the two differ, a switch has failed to restore something. */
#pragma once

#include "core/sim/state.h"

void run_instruction(Sim *sim, Core *core, const Op *op);
