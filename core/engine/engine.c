#include "core/engine/engine.h"

void engine_init(Engine *engine, int cores, size_t tasks, Arena *arena) {
  *engine = (Engine){
      .core_count = cores,
      .clocks = arena_allocate(arena, (size_t)cores, sizeof(CoreClock)),
  };
  timers_init(&engine->timers, tasks + 1, arena);
  ledger_init(&engine->ledger, tasks, arena);
}

Due engine_first_due(const Engine *engine, Time limit) {
  Due first = {
      .time = MIN(timers_next_expiry(&engine->timers), limit),
      .core = NO_CORE,
      .horizon = NEVER,
  };
  for (int core = 0; core < engine->core_count; core++) {
    Time due = engine->clocks[core].due;
    if (due < first.time)
      first = (Due){.time = due, .core = core, .horizon = first.time};
    else
      first.horizon = MIN(first.horizon, due);
  }
  return first;
}

Time engine_elapsed(const Engine *engine) {
  Time latest = engine->now;
  for (int core = 0; core < engine->core_count; core++)
    latest = MAX(latest, engine->clocks[core].time);
  return latest;
}
