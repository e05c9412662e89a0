/* Copies of a simulation along its run, within a byte budget, to replay from.
 *
 * The simulator cannot run backwards, but it is deterministic. So to reach any step, it is enough
 * to restore the last copy before that step and run forwards. Most of a big cache does not change
 * between two copies, so they are cut into chunks and share those that are equal. Over budget,
 * every other copy is dropped and the gap between them doubles. */
#pragma once

#include "core/sim/sim.h"

typedef struct {
  struct Chunk **chunks;
  Steps steps;
  Time now, elapsed;
} Snapshot;

/* Start from {0}. */
typedef struct {
  Snapshot *list;
  size_t count;
  Snapshot recent; /* Left near its goal by a long replay, so that the next step back is short. */
  size_t chunks_each, size_bytes;
  uint64_t gap, due; /* In work. */
} Snapshots;

void snapshots_take(Snapshots *snapshots, const Sim *sim, const Arena *arena);
void snapshots_free(Snapshots *snapshots);

/* Replays to the goal from the latest known state before it, which may be the present one. */
void snapshots_seek(Snapshots *snapshots, Sim *sim, Arena *arena, Goal goal);

/* Restores the latest in which no core's clock has passed the time. */
void snapshots_rewind(const Snapshots *snapshots, Arena *arena, Time time);
