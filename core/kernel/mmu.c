#include "core/kernel/mmu.h"

enum { FIRST_KERNEL_PAGE = 1 << PAGE_BITS }; /* Above every user page. */

static Tag loaded_tag(const Kernel *kernel, int core) { return kernel->tags.cores[core].tag; }

Context mmu_user_context(const Kernel *kernel, const Core *core) {
  Context context = {
      .core = core->id, .tag = GLOBAL_TAG, .space = KERNEL_SPACE, .now = core_time(core)};
  if (!task_has_user_mode(core->current)) return context;
  context.tag = tags_for_user(&kernel->tags, loaded_tag(kernel, core->id));
  context.space = kernel->tags.cores[core->id].loaded;
  return context;
}

/* Under isolation an address space has two tags, one for each mode, and both must go. */
static int drop_entries(const Kernel *kernel, Tlb *tlb, FlushScope scope, Tag tag) {
  if (scope == FLUSH_EVERYTHING) return tlb_flush_all(tlb);
  int dropped = tlb_flush_tag(tlb, tag);
  Tag user_tag = tags_for_user(&kernel->tags, tag);
  if (user_tag != tag) dropped += tlb_flush_tag(tlb, user_tag);
  return dropped;
}

/* A flush takes no time of its own. Its cost is the page walks that follow. Returns how many
 * first-level entries it dropped. */
static uint64_t flush_tlb(Kernel *kernel, int core, FlushScope scope, Tag tag) {
  kernel->stats.tlb_flushes++;
  kernel->event.tlb_flushes++;
  if (!kernel->memory) return 0;
  int dropped = drop_entries(kernel, &kernel->memory->cores[core].tlb, scope, tag);
  kernel->event.tlb_dropped += dropped;
  return (uint64_t)dropped;
}

bool switch_mm(Kernel *kernel, Core *core, SpaceId space) {
  TagChange change = tags_switch(&kernel->tags, core->id, space);
  kernel->event.tag_change = change;
  if (change.reason == TAG_SAME) return false;
  /* xv6 stays on the kernel's table, and loads the task's only on its way out. */
  if (kernel->config->arch->kernel_table) return false;

  if (change.flush != FLUSH_NOTHING && kernel->config->flush) {
    uint64_t dropped = flush_tlb(kernel, core->id, change.flush, loaded_tag(kernel, core->id));
    kernel->stats.dropped.by_switch[change.reason] += dropped;
  }
  charge(kernel, core, CAUSE_ADDRESS_SPACE, cost_of(kernel, COST_ADDRESS_SPACE));
  return true;
}

/* With tags, each of the two tables has its own, and nothing need be flushed. */
void mmu_swap_isolated_table(Kernel *kernel, Core *core) {
  if (kernel->config->tagging == TAGGING_NONE && kernel->config->flush) {
    uint64_t dropped = flush_tlb(kernel, core->id, FLUSH_TAG, loaded_tag(kernel, core->id));
    kernel->stats.dropped.by_isolation += dropped;
  }
  charge(kernel, core, CAUSE_ADDRESS_SPACE, cost_of(kernel, COST_ISOLATE));
}

/* The kernel is mapped alike in every address space, so its entries are global and outlive a
 * switch. Under isolation they cannot be, since user mode would then find them. */
void mmu_touch_kernel_pages(Kernel *kernel, Core *core) {
  if (!kernel->memory) return;
  memory_enter_kernel(kernel->memory, core->id);
  Tag tag = kernel_is_isolated(kernel->config) ? loaded_tag(kernel, core->id) : GLOBAL_TAG;
  Context context = {.core = core->id, .tag = tag, .space = KERNEL_SPACE};
  Time time = 0;
  for (int page = 0; page < kernel->machine->kernel_pages; page++)
    time += memory_translate(kernel->memory, context, FIRST_KERNEL_PAGE + (VirtualPage)page);
  kernel->event.pages_touched = kernel->machine->kernel_pages;
  charge(kernel, core, CAUSE_TLB_REFILL, time);
}

/* This is a TLB shootdown. An ASID is the same on every core, and the hardware broadcasts it. A
 * PCID is each core's own, so each is interrupted and flushes the one that it has loaded. */
void flush_tlb_mm(Kernel *kernel, Core *core) {
  if (!task_has_user_mode(core->current)) return;
  bool broadcast = kernel->config->tagging == TAGGING_ASID;
  CoreMask cores = tags_invalidate(&kernel->tags, core->current->spec->space);
  for (int id = 0; id < kernel->core_count; id++) {
    if (!mask_has(cores, id)) continue;
    Tag tag = loaded_tag(kernel, broadcast ? core->id : id);
    kernel->stats.dropped.by_invalidation += flush_tlb(kernel, id, FLUSH_TAG, tag);
  }
}
