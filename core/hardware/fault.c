#include "core/hardware/fault.h"

/* The kernel reads the page into a free frame, and the access then goes ahead. */
static void page_in(PageTables *tables, PageTableEntry *entry) {
  entry->state = PAGE_PRESENT;
  entry->frame = tables->next_free_frame;
  tables->next_free_frame++;
}

/* The walk finds no translation, so the TLB gains no entry and the caches are never asked. */
static void walk_in_vain(Memory *memory, const Context *context, Access *access) {
  const Machine *machine = memory->machine;
  CoreMemory *core = &memory->cores[context->core];
  core->accesses++;
  core->walks++;
  Translation none = {
      .level = machine->tlb_levels, .slot = NO_SLOT, .owner = context->space, .evicted = NO_OWNER};
  *access = (Access){.translation = none, .tlb_time = machine->walk};
}

/* Only a miss in the TLB looks at the page table. A hit never faults, even on a stale entry for a
 * page that this process does not have. */
static Fault fault_of(const Memory *memory, const Context *context, VirtualPage page) {
  if (tlb_holds(&memory->cores[context->core].tlb, context->tag, page)) return FAULT_NONE;
  const PageTableEntry *entry = page_tables_find(&memory->page_map.tables, context->space, page);
  if (!entry || entry->state == PAGE_INVALID) return FAULT_INVALID;
  return entry->state == PAGE_ON_DISK ? FAULT_PAGED_IN : FAULT_NONE;
}

Fault memory_read_or_fault(Memory *memory, const Context *context, uint64_t virtual_line,
                           Access *access) {
  PageTables *tables = &memory->page_map.tables;
  VirtualPage page = page_map_page_of(&memory->page_map, virtual_line);
  Fault fault = fault_of(memory, context, page);
  if (fault == FAULT_PAGED_IN) page_in(tables, page_tables_find(tables, context->space, page));
  if (fault == FAULT_INVALID)
    walk_in_vain(memory, context, access);
  else
    memory_access(memory, context, page, virtual_line, false, access);
  return fault;
}
