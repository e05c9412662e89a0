/* A branch predictor: a direct-mapped table that remembers one branch per entry.
 *
 * Not modelled: history, direction counters, the return stack. */
#pragma once

#include "core/hardware/tlb.h"

typedef struct {
  uint16_t site; /* Which of its program's branches, from 1. Zero is an empty entry. */
  SpaceId space;
} Prediction;

/* Runs an address space's first `sites` branches once. Returns how many were mispredicted. */
int predictor_run(Prediction *table, int entries, SpaceId space, int sites);
