#include "core/hardware/coherence.h"

#include "core/hardware/kernel_lines.h"

static bool holds(const Memory *memory, const CoreMemory *core, uint64_t line) {
  for (int level = 0; level < memory->machine->private_levels; level++)
    if (cache_find(core->hierarchy.caches[level], line) != NO_SLOT) return true;
  return false;
}

/* Returns LINE_DIRTY if any of the core's copies was dirty, and LINE_INVALID if it had none. */
static LineState snoop_core(Memory *memory, CoreMemory *core, uint64_t line, bool write) {
  if (core->sleep_loss_due && holds(memory, core, line)) lose_lines_to_sleep(memory, core);
  LineState found = LINE_INVALID;
  for (int level = 0; level < memory->machine->private_levels; level++) {
    Cache *cache = core->hierarchy.caches[level];
    int32_t slot = cache_find(cache, line);
    if (slot == NO_SLOT) continue;
    if (found != LINE_DIRTY) found = cache->states[slot];
    if (write)
      cache_invalidate(cache, slot);
    else
      cache->states[slot] = LINE_CLEAN;
  }
  return found;
}

/* A read that hits in the core's own caches troubles no other core. Any other access waits for
 * another core if that core has modified the line, must give its copy up, or has a copy that
 * saves a trip to memory. */
Transfer coherence_snoop(Memory *memory, CoreSet others, uint64_t line, int level, bool write) {
  const Machine *machine = memory->machine;
  if (!write && level < machine->private_levels) return NO_TRANSFER;
  bool waits_for_clean_copy = write || level == machine->levels;
  Transfer transfer = NO_TRANSFER;
  for (int id = 0; id < memory->core_count; id++) {
    if (!(others & core_set_of(id))) continue;
    CoreMemory *core = &memory->cores[id];
    LineState found = snoop_core(memory, core, line, write);
    bool waits = found == LINE_DIRTY || (found == LINE_CLEAN && waits_for_clean_copy);
    if (waits) transfer = core->asleep ? TRANSFER_FROM_IDLE : TRANSFER_FROM_BUSY;
  }
  return transfer;
}
