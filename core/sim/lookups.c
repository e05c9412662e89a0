#include "core/sim/lookups.h"

#include "core/kernel/mmu.h"

bool lookups_preload(Sim *sim) {
  const Paging *paging = &sim->scenario->paging;
  if (paging->preloaded_count == 0) return true;
  const Task *first = &sim->kernel.tasks[0];
  const Core *core = &sim->kernel.cores[first->core];
  if (core->current != first || !scenario_uses_memory(sim->scenario)) return false;
  Context context = mmu_user_context(&sim->kernel, core);
  for (size_t i = 0; i < paging->preloaded_count; i++)
    memory_translate(&sim->memory, context, paging->preloaded[i]);
  return true;
}

/* The frame is the one that the TLB gave. After a missing flush, that is another process's. */
void lookups_note(Sim *sim, const Core *core, const Op *op, int64_t position) {
  const Stretch *stretch = &sim->event.stretch;
  Lookup lookup = {
      .number = sim->stats.lookup.number + 1,
      .task = core_thread(core)->id,
      .address = sim->scenario->workload.symbols.lists[op->target].addresses[position],
      .translation = stretch->last.translation,
      .fault = stretch->fault,
  };
  VirtualPage page = page_map_page_of(&sim->memory.page_map, stretch->last_virtual_line);
  if (lookup.fault != FAULT_INVALID)
    lookup.frame = page_map_frame(&sim->memory.page_map, lookup.translation.owner, page);

  sim->stats.lookup = lookup;
  if (lookup.fault == FAULT_PAGED_IN) sim->stats.page_faults++;
  if (lookup.fault == FAULT_INVALID) sim->stats.invalid_accesses++;
  skipper_start_over(&sim->skipper); /* A skipped pass would leave out its lookups. */
  History *history = sim->history;
  if (history && history->lookup_count < MAX_KEPT_LOOKUPS)
    APPEND(history->lookups, history->lookup_count, lookup);
}
