#include "core/hardware/memory.h"

#include "core/hardware/coherence.h"
#include "core/hardware/kernel_lines.h"

enum { NO_TASK = -1 };
#define NO_LINE UINT64_MAX

/* A shared cache has one stream of outside traffic, which is made with core 0's. */
static Traffic *traffic_for(const Memory *memory, int id, uint64_t seed, Arena *arena) {
  const Machine *machine = memory->machine;
  const CacheLevel *last = &machine->caches[machine->levels - 1];
  if (machine->turnover == 0) return NULL;
  if (id > 0 && last->shared) return memory->cores[0].hierarchy.traffic;
  return traffic_new(last->shape, machine->turnover, seed + id, arena);
}

/* Each core has its own TLB and private caches. The shared caches are made with core 0's. Addresses
 * here are line numbers already, so the hierarchy shifts nothing. */
static void init_core(Memory *memory, int id, uint64_t seed, Arena *arena) {
  const Machine *machine = memory->machine;
  CoreMemory *core = &memory->cores[id];
  core->next_line = NO_LINE;
  core->last_task = NO_TASK;
  tlb_init(&core->tlb, machine, seed, arena);
  if (machine->l1_prefetch_pages > 0)
    l1_prefetcher_init(&core->l1_prefetcher, machine->l1_prefetch_pages, arena);

  Hierarchy *hierarchy = &core->hierarchy;
  hierarchy->levels = machine->levels;
  hierarchy->traffic = traffic_for(memory, id, seed, arena);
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

/* A stream has fetched the next line already, and a pair never spans two pages. */
static bool may_prefetch_partner(const Memory *memory, bool prefetched) {
  return !prefetched && memory->page_map.offset_bits > 0;
}

/* Once the frame is known, the core asks its own caches for the physical line, and then any other
 * cores that may hold it. */
LineSource memory_fetch(Memory *memory, int core, SpaceId owner, uint64_t virtual_line,
                        bool prefetched, bool write) {
  CoreMemory *own = &memory->cores[core];
  uint64_t line = memory_physical_line(memory, owner, virtual_line);
  LineSource source = {0};
  source.level = hierarchy_access(&own->hierarchy, line, write ? REQUEST_WRITE : REQUEST_READ);

  VirtualPage page = page_map_page_of(&memory->page_map, virtual_line);
  CoreSet others = snoop_filter_visit(&memory->snoop_filter, core, owner, page);
  if (others) source.transfer = coherence_snoop(memory, others, line, source.level, write);
  if (source.transfer != NO_TRANSFER) {
    own->transfers++;
  } else if (may_prefetch_partner(memory, prefetched) &&
             l2_prefetches_partner(memory->machine, line, source.level)) {
    uint64_t partner = memory_physical_line(memory, owner, partner_of(virtual_line));
    hierarchy_prefetch(&own->hierarchy, L2, partner);
  }
  return source;
}

/* After a miss in L1. The partner is fetched as the line was, so for a write it is taken from any
 * other core. */
static void prefetch_into_l1(Memory *memory, int core, SpaceId owner, uint64_t virtual_line,
                             bool write) {
  uint64_t page = page_map_name(owner, page_map_page_of(&memory->page_map, virtual_line));
  if (l1_prefetcher_follows(&memory->cores[core].l1_prefetcher, page))
    memory_fetch(memory, core, owner, partner_of(virtual_line), true, write);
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
  bool walked = translation->level == machine->tlb_levels;
  if (walked) core->walks++;
  if (translation->owner != context->space) core->wrong_translations++;
  access->tlb_time = cost_of_translation(machine, translation->level, prefetched);
  if (walked && machine->cached_walks && !prefetched)
    access->tlb_time += read_page_table(memory, core, context->space, page);

  SpaceId owner = translation->owner;
  access->source = memory_fetch(memory, context->core, owner, virtual_line, prefetched, write);
  access->cache_time = cost_of_line(machine, access->source, prefetched, write);
  bool missed_l1 = access->source.level != L1;
  if (missed_l1 && machine->l1_prefetch_pages > 0 && may_prefetch_partner(memory, prefetched))
    prefetch_into_l1(memory, context->core, owner, virtual_line, write);
}

Time memory_translate(Memory *memory, Context context, VirtualPage page) {
  Translation translation;
  tlb_translate(&memory->cores[context.core].tlb, context.tag, page, context.space, &translation);
  return cost_of_translation(memory->machine, translation.level, false);
}

void memory_enter_kernel(Memory *memory, int core) { memory->cores[core].last_task = NO_TASK; }

void memory_sleep(Memory *memory, int core) {
  memory->cores[core].asleep = true;
  memory->cores[core].sleep_loss_due = true;
}

void memory_wake(Memory *memory, int core) { memory->cores[core].asleep = false; }

/* The caches have seen more than the tasks' own accesses. Those other lines are brought in only
 * when a task is about to use memory, so that tasks without data cost the simulator nothing. */
int memory_catch_up(Memory *memory, int core, int task) {
  CoreMemory *own = &memory->cores[core];
  int lines = lose_lines_to_sleep(memory, own);
  if (own->last_task != task) lines += read_task_data(memory, own, task);
  own->last_task = task;
  return lines;
}
