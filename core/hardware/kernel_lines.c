#include "core/hardware/kernel_lines.h"

/* The kernel's lines are numbered, and each use has its own range of numbers. */
enum { FIRST_TASK_LINE = 0, FIRST_SLEEP_LINE = 1 << 22, FIRST_TABLE_LINE = 1 << 23 };

/* They are scattered: each lies at a random place in a page of its own. Those pages are counted
 * down from the top of the kernel's space, clear of kernel threads' data. */
static uint64_t kernel_line(const Memory *memory, uint64_t number) {
  int offset_bits = memory->page_map.offset_bits;
  uint64_t top_page = (1 << PAGE_BITS) - 1;
  uint64_t page = top_page - low_bits(number, PAGE_BITS);
  uint64_t offset = low_bits(scramble(number), offset_bits);
  return memory_physical_line(memory, KERNEL_SPACE, page << offset_bits | offset);
}

int read_task_data(Memory *memory, CoreMemory *core, int task) {
  int lines = memory->machine->task_lines;
  for (int i = 0; i < lines; i++) {
    uint64_t line = kernel_line(memory, FIRST_TASK_LINE + (uint64_t)task * lines + i);
    hierarchy_access(&core->hierarchy, line, REQUEST_READ);
  }
  return lines;
}

int lose_lines_to_sleep(Memory *memory, CoreMemory *core) {
  const Machine *machine = memory->machine;
  if (!core->sleep_loss_due) return 0;
  core->sleep_loss_due = false;
  int lines = 0;
  for (int level = 0; level < machine->private_levels; level++) {
    Cache *cache = core->hierarchy.caches[level];
    for (int i = 0; i < machine->caches[level].sleep_loss_lines; i++) {
      uint64_t line = kernel_line(memory, FIRST_SLEEP_LINE + (uint64_t)i);
      if (cache_lookup(cache, line) == NO_SLOT) cache_fill(cache, line, false);
      lines++;
    }
  }
  return lines;
}

/* How much longer than a hit in L1 it takes to read a line of a page table. On a sampled machine a
 * line's cost stands for several reads, and this is only one. */
static Time read_table_line(Memory *memory, CoreMemory *core, uint64_t table, uint64_t line) {
  enum { TABLE_BITS = 22 };
  const Machine *machine = memory->machine;
  uint64_t number = FIRST_TABLE_LINE + low_bits(scramble(table), TABLE_BITS) + line;
  int level = hierarchy_access(&core->hierarchy, kernel_line(memory, number), REQUEST_READ);
  Time time = cost_of_line(machine, (LineSource){.level = level}, false, false);
  Time from_l1 = cost_of_line(machine, (LineSource){.level = L1}, false, false);
  return MAX(time - from_l1, 0) >> machine->sample_shift;
}

/* In a process's own table, neighbouring pages have their entries in one line. In a virtual machine
 * the walk goes on through the host's table, which is indexed by frame. Frames are scattered, so
 * there a page has lines to itself. How many varies, since the host may map some as huge pages. */
Time read_page_table(Memory *memory, CoreMemory *core, SpaceId space, VirtualPage page) {
  enum { ENTRY_SHIFT = 3, TABLES_PER_SPACE = 1 + MAX_HOST_TABLE_LINES }; /* An entry is 8 bytes. */
  const Machine *machine = memory->machine;
  uint64_t table = (uint64_t)space * TABLES_PER_SPACE;
  Time time = read_table_line(memory, core, table, page >> (machine->line_shift - ENTRY_SHIFT));

  uint64_t sampled_page = page >> machine->sample_shift;
  int chance = (int)(scramble(page_map_name(space, sampled_page)) % PERMILLE);
  int host_lines = (machine->host_table_permille + chance) / PERMILLE;
  for (int i = 1; i <= host_lines; i++)
    time += read_table_line(memory, core, table + i, sampled_page);
  return time;
}
