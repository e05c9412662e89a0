/* The order in which a sweep or a touch visits its lines, which count from the start of its memory.
 *
 * Each is a function of the position in the pass, so no pass needs a table. */
#pragma once

#include "core/util/random.h"
#include "core/workload/program.h"

/* One round of a shuffle: a bijection on the numbers of this many bits. */
static inline uint32_t shuffle_round(uint32_t index, int bits) {
  const uint32_t first_odd_factor = 0x9e3779b1;
  const uint32_t second_odd_factor = 0x85ebca6b;
  const uint32_t addend = 0x7f4a7c15;
  uint32_t mask = (1U << bits) - 1;
  int half = (bits + 1) / 2;
  index = (index * first_odd_factor + addend) & mask;
  index ^= index >> half;
  index = (index * second_odd_factor) & mask;
  return index ^ index >> half;
}

static inline int shuffle_bits(uint32_t count) { return 32 - __builtin_clz((count - 1) | 1); }

/* A chase visits each line once, in a fixed shuffle. Repeating a round until it lands in range
 * turns a bijection on the next power of two into one on the lines. */
static inline uint32_t chased_line(uint32_t position, uint32_t lines) {
  int bits = shuffle_bits(lines);
  uint32_t line = shuffle_round(position, bits);
  while (line >= lines) line = shuffle_round(line, bits);
  return line;
}

/* A random sweep draws each line independently, but draws the same ones in every pass. */
static inline uint32_t drawn_line(uint32_t position, uint32_t lines, uint64_t seed) {
  return (uint32_t)((scramble(position + seed) >> 32) * lines >> 32);
}

/* A touch uses one line of each page, staggered so that they do not all fall in one set. */
static inline uint32_t touched_line(uint32_t page, int offset_bits) {
  return page << offset_bits | (page & ((1U << offset_bits) - 1));
}

/* How many lines a sweep covers, or pages a touch. */
static inline uint32_t pass_extent(const Op *op) {
  return (uint32_t)(op->pattern == PATTERN_RANDOM ? op->amount / RANDOM_VISITS : op->amount);
}

static inline uint32_t pass_line(const Op *op, uint32_t position, uint64_t seed, int offset_bits) {
  uint32_t index = position;
  if (op->pattern == PATTERN_CHASE) index = chased_line(position, pass_extent(op));
  if (op->pattern == PATTERN_RANDOM) index = drawn_line(position, pass_extent(op), seed);
  return op->kind == OP_TOUCH ? touched_line(index, offset_bits) : index;
}

/* A sampled chase over whole pages asks the TLB for pages of its own choosing (sampling.h). */
static inline bool is_sampled_chase(const Op *op, const Machine *machine) {
  bool whole_pages = op->amount % (1 << machine_offset_bits(machine)) == 0;
  return machine->sample_shift && op->kind == OP_SWEEP && op->pattern == PATTERN_CHASE &&
         whole_pages;
}

static inline uint32_t pass_pages(const Op *op, const Machine *machine) {
  if (op->kind == OP_TOUCH) return pass_extent(op);
  return ((pass_extent(op) - 1) >> machine_offset_bits(machine)) + 1;
}
