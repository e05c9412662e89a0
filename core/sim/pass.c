#include "core/sim/pass.h"

enum { SHORTEST_RUN = 8 };

/* A fixed shuffle of 0..count-1 that needs no table: a bijection on the next power of two, applied
 * again until it lands in range. */
static uint64_t shuffled(uint64_t index, uint64_t count, int bits) {
  uint64_t mask = (1ull << bits) - 1;
  do {
    index = (index * 0x9e3779b1 + 0x7f4a7c15) & mask;
    index ^= index >> (bits + 1) / 2;
    index = index * 0x85ebca6b & mask;
    index ^= index >> (bits + 1) / 2;
  } while (index >= count);
  return index;
}

static int bits_for(uint64_t count) { return 64 - __builtin_clzll((count - 1) | 1); }

/* The lines that a pass visits, from one position on. */
static inline void list_lines(const Machine *machine, const Pass *pass, uint64_t base,
                              int64_t position, size_t count, uint64_t *lines) {
  int offset_bits = machine->page_shift - machine->line_shift;
  const Op *op = pass->op;
  uint64_t amount = (uint64_t)op->amount, seed = pass->seed;
  int bits = bits_for(amount);
  Op own = *op;
  for (size_t i = 0; i < count; i++) {
    uint64_t line = (uint64_t)position + i;
    if (own.pattern == PATTERN_CHASE) line = shuffled(line, amount, bits);
    if (own.pattern == PATTERN_RANDOM)
      line = (scramble(line + seed) >> 32) * (amount / RANDOM_VISITS) >> 32;
    /* Staggered, so that the pages' lines do not all fall in one set. */
    if (own.kind == OP_TOUCH) line = line << offset_bits | (line & ((1u << offset_bits) - 1));
    if (own.kind == OP_TRACE) line = pass->trace->accesses[line] >> 1;
    lines[i] = base + line;
  }
}

/* A sampled chase (machine.c) must cost the TLB what the whole one would. Its first accesses meet
 * each page's one compulsory miss. Each later one stands for its share of all the other lines,
 * which fall on pages at random. */
static Access sampled_chase(Memory *memory, Context context, const Op *op, uint64_t base,
                            uint64_t position, uint64_t line) {
  const Machine *machine = memory->machine;
  int offset_bits = machine->page_shift - machine->line_shift;
  uint64_t pages = (uint64_t)op->amount >> offset_bits;
  uint64_t page = position < pages ? position : (scramble(position) >> 32) * pages >> 32;
  Access access = memory_access_via(memory, context, (VirtualPage)((base >> offset_bits) + page),
                                    line, op->write);
  int lines = 1 << offset_bits, real_lines = lines << machine->sample_shift;
  if (position >= pages) access.tlb_time = access.tlb_time * (real_lines - 1) / (lines - 1);
  return access;
}

/* Accesses go in runs while there is plenty of time, and the last goes alone, to be described. A
 * trace mixes reads with writes, and without flushing a task may reach another core's memory. */
Stretch pass_advance(Memory *memory, Context context, const Pass *pass, int64_t from, int64_t to,
                     Time time_allowed) {
  const Machine *machine = memory->machine;
  const Op *op = pass->op;
  int offset_bits = machine->page_shift - machine->line_shift;
  uint64_t base = pass->first_page << offset_bits, lines[MEMORY_RUN_MAX];
  bool may_run = op->kind != OP_TRACE && !pass->stale_translations;
  bool sampled = machine->sample_shift && op->kind == OP_SWEEP && op->pattern == PATTERN_CHASE &&
                 op->amount % (1 << offset_bits) == 0;
  int64_t position = from;
  Time time = 0, tlb_time = 0;
  uint64_t *walks = &memory->cores[context.core].walks, walks_before = *walks;
  Access access;
  do {
    size_t room = may_run ? memory_run_room(memory, context, time_allowed - time) : 0;
    size_t count = MIN(room, (size_t)(to - position - 1));
    bool is_run = count >= SHORTEST_RUN;
    if (!is_run) count = 1;
    list_lines(machine, pass, base, position, count, lines);
    bool write = op->kind == OP_TRACE ? pass->trace->accesses[position] & 1 : op->write;
    access = is_run    ? memory_run(memory, context, lines, count, write)
             : sampled ? sampled_chase(memory, context, op, base, (uint64_t)position, lines[0])
                       : memory_access(memory, context, lines[0], write);
    time += access.tlb_time + access.cache_time;
    tlb_time += access.tlb_time;
    position += (int64_t)count;
  } while (position < to && time < time_allowed);
  Spent spent = {position - from, (int64_t)(*walks - walks_before), tlb_time, time - tlb_time};
  return (Stretch){spent, access, lines[0]};
}
