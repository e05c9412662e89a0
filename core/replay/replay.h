/* Runs a memory trace through caches described as SIZE:WAYS:LINE[:POLICY].
 *
 * Addresses index the caches as they stand. An access that straddles lines counts once for each,
 * and nothing is flushed at the end. The counts are each Cache's own. */
#pragma once

#include "core/formats/trace.h"
#include "core/hardware/hierarchy.h"

enum { MAX_LINE_BYTES = 64 * KIB, MAX_SETS = 1 << 21 };

/* Start from {.seed = ...}, add the levels from the first, and end with arena_free. */
typedef struct {
  uint64_t seed;
  Arena arena;
  Hierarchy hierarchy;
} Replay;

bool replay_add_cache(Replay *replay, const char *description, Error *error);
TraceSink replay_accesses; /* Its context is the Replay. */
