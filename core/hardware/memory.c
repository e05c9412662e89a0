#include "core/hardware/memory.h"

enum { NO_TASK = -1 };
#define NO_LINE UINT64_MAX

/* Each core has its own TLB and private caches. The shared caches are made with core 0's. Addresses
 * here are line numbers already, so the hierarchy shifts nothing. */
static void init_core(Memory *memory, int id, uint64_t seed, Arena *arena) {
  const Machine *machine = memory->machine;
  CoreMemory *core = &memory->cores[id];
  core->next_line = NO_LINE;
  core->last_task = NO_TASK;
  tlb_init(&core->tlb, machine, seed, arena);

  Hierarchy *hierarchy = &core->hierarchy;
  hierarchy->levels = machine->levels;
  for (int level = 0; level < machine->levels; level++) {
    hierarchy->victim[level] = machine->caches[level].victim;
    if (id > 0 && level >= machine->private_levels) {
      hierarchy->caches[level] = memory->cores[0].hierarchy.caches[level];
      continue;
    }
    hierarchy->caches[level] = arena_allocate(arena, 1, sizeof(Cache));
    cache_init(hierarchy->caches[level], machine->caches[level].shape, seed + level, arena);
  }
}

void memory_init(Memory *memory, const Machine *machine, int cores, int spaces, uint64_t seed,
                 Arena *arena) {
  memory->machine = machine;
  memory->page_map = page_map_for(machine, seed);
  memory->cores = arena_allocate(arena, (size_t)cores, sizeof(CoreMemory));
  memory->core_count = cores;
  memory->worst_case = cost_at_worst(machine);
  snoop_filter_init(&memory->snoop_filter, cores, spaces, arena);
  for (int id = 0; id < cores; id++) init_core(memory, id, seed, arena);
}

/* Coherence. Any number of cores may hold a line to read it, but a writer must hold the only copy.
 * So a write invalidates the copies in other cores' private caches, and a read leaves them there,
 * clean. Returns LINE_DIRTY if any copy was dirty, and LINE_INVALID if there was none. */
static LineState snoop(Memory *memory, CoreSet others, uint64_t line, bool write) {
  LineState found = LINE_INVALID;
  for (int id = 0; id < memory->core_count; id++) {
    if (!(others & core_set_of(id))) continue;
    for (int level = 0; level < memory->machine->private_levels; level++) {
      Cache *cache = memory->cores[id].hierarchy.caches[level];
      int32_t slot = cache_find(cache, line);
      if (slot == NO_SLOT) continue;
      if (found != LINE_DIRTY) found = cache->states[slot];
      if (write)
        cache_invalidate(cache, slot);
      else
        cache->states[slot] = LINE_CLEAN;
    }
  }
  return found;
}

/* A read that hits in the core's own caches troubles no other core. Any other access waits for
 * another core if that core has modified the line, must give its copy up, or has a copy that
 * saves a trip to memory. */
static bool needs_transfer(Memory *memory, CoreSet others, uint64_t line, int level, bool write) {
  const Machine *machine = memory->machine;
  if (!write && level < machine->private_levels) return false;
  LineState elsewhere = snoop(memory, others, line, write);
  if (elsewhere == LINE_CLEAN) return write || level == machine->levels;
  return elsewhere == LINE_DIRTY;
}

/* When a read or write misses in L2, x86 processors also fetch the other line of its aligned pair.
 * That takes no time here, but it takes room. A pair never spans two pages. */
static void prefetch_pair(const Memory *memory, int core, SpaceId owner, uint64_t virtual_line) {
  bool page_holds_a_pair = memory->page_map.offset_bits > 0;
  if (!page_holds_a_pair) return;
  uint64_t partner = memory_physical_line(memory, owner, virtual_line ^ 1);
  hierarchy_prefetch(&memory->cores[core].hierarchy, L2, partner);
}

/* Once the frame is known, the core asks its own caches for the physical line, and then any other
 * cores that may hold it. */
LineSource memory_fetch(Memory *memory, int core, SpaceId owner, uint64_t virtual_line,
                        bool prefetched, bool write) {
  CoreMemory *own = &memory->cores[core];
  uint64_t line = memory_physical_line(memory, owner, virtual_line);
  int level = hierarchy_access(&own->hierarchy, line, write ? REQUEST_WRITE : REQUEST_READ);

  VirtualPage page = page_map_page_of(&memory->page_map, virtual_line);
  CoreSet others = snoop_filter_visit(&memory->snoop_filter, core, owner, page);
  if (others && needs_transfer(memory, others, line, level, write)) {
    own->transfers++;
    return (LineSource){.level = level, .transferred = true};
  }
  if (memory->machine->pair_prefetch && level > L2 && !prefetched)
    prefetch_pair(memory, core, owner, virtual_line);
  return (LineSource){.level = level};
}

/* One load or store, from its virtual address to its time. The access goes to whichever frame the
 * TLB names. If a flush was left out, that may be another process's. */
void memory_access(Memory *memory, const Context *context, VirtualPage page, uint64_t virtual_line,
                   bool write, Access *access) {
  const Machine *machine = memory->machine;
  CoreMemory *core = &memory->cores[context->core];
  bool prefetched = virtual_line == core->next_line;
  core->next_line = virtual_line + 1;
  core->accesses++;

  Translation *translation = &access->translation;
  tlb_translate(&core->tlb, context->tag, page, context->space, translation);
  if (translation->level == machine->tlb_levels) core->walks++;
  if (translation->owner != context->space) core->wrong_translations++;
  access->tlb_time = cost_of_translation(machine, translation->level, prefetched);

  LineSource source =
      memory_fetch(memory, context->core, translation->owner, virtual_line, prefetched, write);
  access->source = source;
  access->cache_time = cost_of_line(machine, source, prefetched, write);
}

Time memory_translate(Memory *memory, Context context, VirtualPage page) {
  Translation translation;
  tlb_translate(&memory->cores[context.core].tlb, context.tag, page, context.space, &translation);
  return cost_of_translation(memory->machine, translation.level, false);
}

/* The kernel's lines are scattered: each lies at a random place in a page of its own. Those pages
 * are counted down from the top of the kernel's space, clear of kernel threads' data. */
static uint64_t kernel_line(const Memory *memory, uint64_t index) {
  int offset_bits = memory->page_map.offset_bits;
  uint64_t top_page = (1 << PAGE_BITS) - 1;
  uint64_t page = top_page - low_bits(index, PAGE_BITS);
  uint64_t offset = low_bits(scramble(index), offset_bits);
  return memory_physical_line(memory, KERNEL_SPACE, page << offset_bits | offset);
}

/* While a core sleeps, interrupts and whatever else shares it push lines out of its caches. */
static int lose_lines_to_sleep(Memory *memory, CoreMemory *core) {
  enum { FIRST_INDEX = 1 << 22 }; /* Past the tasks' own kernel lines. */
  const Machine *machine = memory->machine;
  int lines = 0;
  for (int level = 0; level < machine->private_levels; level++) {
    Cache *cache = core->hierarchy.caches[level];
    for (int i = 0; i < machine->caches[level].sleep_loss_lines; i++) {
      uint64_t line = kernel_line(memory, FIRST_INDEX + (uint64_t)i);
      if (cache_lookup(cache, line) == NO_SLOT) cache_fill(cache, line, false);
      lines++;
    }
  }
  return lines;
}

/* Switching to a task reads the kernel's data about it, such as its task_struct and its stack. */
static int read_task_data(Memory *memory, CoreMemory *core, int task) {
  int lines = memory->machine->task_lines;
  for (int i = 0; i < lines; i++) {
    uint64_t line = kernel_line(memory, (uint64_t)task * lines + i);
    hierarchy_access(&core->hierarchy, line, REQUEST_READ);
  }
  return lines;
}

/* The caches have seen more than the tasks' own accesses. Those other lines are brought in only
 * when a task is about to use memory, so that tasks without data cost the simulator nothing. */
int memory_catch_up(Memory *memory, int core, int task) {
  CoreMemory *own = &memory->cores[core];
  int lines = 0;
  if (own->slept) lines += lose_lines_to_sleep(memory, own);
  if (own->last_task != task) lines += read_task_data(memory, own, task);
  own->slept = false;
  own->last_task = task;
  return lines;
}
