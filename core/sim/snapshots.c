#include "core/sim/snapshots.h"

#include <string.h>

enum { BUDGET_BYTES = 64 * MIB, CHUNK_BYTES = 4 * KIB };

typedef struct Chunk {
  uint32_t users, size_bytes;
  char bytes[];
} Chunk;

/* Taking and dropping */

static Chunk *share_or_copy(Snapshots *snapshots, Chunk *earlier, const char *bytes, size_t size) {
  Chunk *chunk = earlier;
  if (!chunk || memcmp(chunk->bytes, bytes, size) != 0) {
    chunk = allocate(1, sizeof *chunk + size);
    chunk->size_bytes = (uint32_t)size;
    memcpy(chunk->bytes, bytes, size);
    snapshots->size_bytes += size;
  }
  chunk->users++;
  return chunk;
}

static Snapshot capture(Snapshots *snapshots, const Snapshot *earlier, const Sim *sim,
                        const Arena *arena) {
  Snapshot snapshot = {
      .chunks = allocate(snapshots->chunks_each, sizeof(Chunk *)),
      .steps = sim->steps,
      .now = sim->engine.now,
      .elapsed = engine_elapsed(&sim->engine),
  };
  snapshots->size_bytes += snapshots->chunks_each * sizeof(Chunk *);
  size_t index = 0;
  for (const Block *block = arena->blocks; block < arena->blocks + arena->count; block++) {
    for (size_t at = 0; at < block->size; at += CHUNK_BYTES) {
      Chunk *before = earlier ? earlier->chunks[index] : NULL;
      size_t size = MIN(CHUNK_BYTES, block->size - at);
      snapshot.chunks[index] = share_or_copy(snapshots, before, (char *)block->data + at, size);
      index++;
    }
  }
  return snapshot;
}

static void drop(Snapshots *snapshots, Snapshot *snapshot) {
  if (!snapshot->chunks) return;
  for (size_t i = 0; i < snapshots->chunks_each; i++) {
    Chunk *chunk = snapshot->chunks[i];
    chunk->users--;
    if (chunk->users > 0) continue;
    snapshots->size_bytes -= chunk->size_bytes;
    free(chunk);
  }
  snapshots->size_bytes -= snapshots->chunks_each * sizeof(Chunk *);
  free(snapshot->chunks);
}

static void drop_every_other(Snapshots *snapshots) {
  for (size_t i = 1; i < snapshots->count; i += 2) drop(snapshots, &snapshots->list[i]);
  snapshots->count = (snapshots->count + 1) / 2;
  for (size_t i = 1; i < snapshots->count; i++) snapshots->list[i] = snapshots->list[2 * i];
  snapshots->gap *= 2;
}

/* Any closer, and copying would take longer than running. */
static uint64_t least_gap(const Arena *arena) {
  enum { LEAST_WORK = 8192, BYTES_PER_ACCESS = 32 };
  return MAX(LEAST_WORK, arena->size_bytes / BYTES_PER_ACCESS);
}

void snapshots_take(Snapshots *snapshots, const Sim *sim, const Arena *arena) {
  if (snapshots->count == 0) {
    snapshots->gap = least_gap(arena);
    for (size_t i = 0; i < arena->count; i++)
      snapshots->chunks_each += (arena->blocks[i].size + CHUNK_BYTES - 1) / CHUNK_BYTES;
  }
  if (snapshots->count > 1 && snapshots->size_bytes > BUDGET_BYTES) drop_every_other(snapshots);
  const Snapshot *earlier = snapshots->count > 0 ? &snapshots->list[snapshots->count - 1] : NULL;
  Snapshot snapshot = capture(snapshots, earlier, sim, arena);
  APPEND(snapshots->list, snapshots->count, snapshot);
  snapshots->due = meter_work(&sim->meter) + snapshots->gap;
}

void snapshots_free(Snapshots *snapshots) {
  for (size_t i = 0; i < snapshots->count; i++) drop(snapshots, &snapshots->list[i]);
  drop(snapshots, &snapshots->recent);
  free(snapshots->list);
}

/* Going back */

static void restore(const Snapshot *snapshot, Arena *arena) {
  size_t index = 0;
  for (Block *block = arena->blocks; block < arena->blocks + arena->count; block++) {
    for (size_t at = 0; at < block->size; at += CHUNK_BYTES) {
      const Chunk *chunk = snapshot->chunks[index];
      memcpy((char *)block->data + at, chunk->bytes, chunk->size_bytes);
      index++;
    }
  }
}

static bool is_short_of(Goal goal, const Steps *steps, Time now) {
  return steps->in_grain[goal.grain] < goal.step && now <= goal.time;
}

/* The position of the last in the list that is short of the goal, or else of the first. */
static size_t last_short_of(const Snapshots *snapshots, Goal goal) {
  size_t low = 0;
  size_t high = snapshots->count;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    if (is_short_of(goal, &snapshots->list[middle].steps, snapshots->list[middle].now))
      low = middle;
    else
      high = middle;
  }
  return low;
}

static const Snapshot *best_start(const Snapshots *snapshots, Goal goal) {
  const Snapshot *listed = &snapshots->list[last_short_of(snapshots, goal)];
  const Snapshot *recent = &snapshots->recent;
  if (recent->now > listed->now && is_short_of(goal, &recent->steps, recent->now)) return recent;
  return listed;
}

static void replace_recent(Snapshots *snapshots, const Sim *sim, const Arena *arena) {
  Snapshot old = snapshots->recent;
  snapshots->recent = capture(snapshots, old.chunks ? &old : &snapshots->list[0], sim, arena);
  drop(snapshots, &old);
}

void snapshots_seek(Snapshots *snapshots, Sim *sim, Arena *arena, Goal goal) {
  const Snapshot *start = best_start(snapshots, goal);
  bool is_on_the_way = !sim_finished(sim) && is_short_of(goal, &sim->steps, sim->engine.now) &&
                       sim->engine.now >= start->now;
  if (!is_on_the_way) restore(start, arena);
  for (;;) {
    Error unused; /* The whole run has already succeeded once. */
    goal.work = meter_work(&sim->meter) + least_gap(arena);
    sim_advance(sim, goal, &unused);
    bool stopped_for_time = meter_work(&sim->meter) < goal.work;
    if (stopped_for_time || sim_finished(sim) || sim->steps.in_grain[goal.grain] >= goal.step)
      return;
    replace_recent(snapshots, sim, arena);
  }
}

void snapshots_rewind(const Snapshots *snapshots, Arena *arena, Time time) {
  Goal goal = NO_GOAL;
  goal.time = time;
  size_t position = last_short_of(snapshots, goal);
  while (position > 0 && snapshots->list[position].elapsed > time) position--;
  restore(&snapshots->list[time > 0 ? position : 0], arena);
}
