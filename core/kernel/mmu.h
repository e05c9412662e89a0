/* Loading page tables, and keeping the TLB true to them.
 *
 * The hardware never checks a TLB entry against the page table that it came from. When the same
 * address comes to mean something else, it is up to the kernel to flush the entry, or to have
 * tagged it so that it cannot match. tags.h makes those decisions, and this carries them out. */
#pragma once

#include "core/kernel/kernel.h"

/* What the MMU holds while the core's task runs its program. */
Context mmu_user_context(const Kernel *kernel, const Core *core);

/* Loads an address space. Returns false if no register had to be written. */
bool switch_mm(Kernel *kernel, Core *core, SpaceId space);

/* Changes to the kernel's own page table, or back from it. */
void mmu_swap_isolated_table(Kernel *kernel, Core *core);

/* The kernel's code and data need translating too, which takes TLB entries from the tasks. */
void mmu_touch_kernel_pages(Kernel *kernel, Core *core);

/* The core's task has changed its mappings, so no core may go on using the old ones. */
void flush_tlb_mm(Kernel *kernel, Core *core);
