/* A machine as JSON (docs/machines.md). Presets are in data/machines. */
#pragma once

#include "core/hardware/machine.h"
#include "core/util/json.h"

/* The textbook machine with a preset (by name), or an object's fields, laid over it. */
cJSON *machine_describe(const cJSON *choice, Error *error);

bool machine_read(const cJSON *json, Machine *machine, Error *error); /* Needs every field. */
Machine machine_textbook(void);

/* What a file says of a machine besides its figures. Each basis is "assumed", "cited" or "fitted".
 */
typedef struct {
  const char *name, *source;
  const char *cache_bases[MAX_LEVELS], *tlb_bases[2];
  const char *memory_basis, *transfer_basis, *idle_transfer_basis, *costs_basis;
} MachineLabels;

/* JSON that reads back as the same machine, which must not be a sampled one. */
cJSON *machine_write(const Machine *machine, const MachineLabels *labels);

extern const char *const cache_keys[], *const tlb_keys[]; /* By level. Each ends with NULL. */
