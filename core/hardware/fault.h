/* An access by a process whose page table is spelt out (page_table.h), which may therefore fault.
 *
 * Not modelled: the time that the kernel and the disk take to deal with a fault. */
#pragma once

#include "core/hardware/memory.h"

typedef enum { FAULT_NONE, FAULT_PAGED_IN, FAULT_INVALID } Fault;

/* A read, as memory_access makes it, unless the page is invalid. */
Fault memory_read_or_fault(Memory *memory, const Context *context, uint64_t virtual_line,
                           Access *access);
