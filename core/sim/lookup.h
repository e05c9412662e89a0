/* One listed address on its way through the TLB: a row of the table that an exam asks for. */
#pragma once

#include "core/hardware/fault.h"

typedef struct {
  uint64_t number; /* Among the run's lookups, from 1. Zero is none. */
  int task;
  uint64_t address;
  Translation translation;
  Fault fault;
  Frame frame; /* Unless the page is invalid. */
} Lookup;
