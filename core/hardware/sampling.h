/* The corrections that an access needs on a machine scaled down by set sampling
 * (sampled_machine.h). An ordinary machine uses none of them. */
#pragma once

#include "core/hardware/page_map.h"

/* Each sampled line gets a colour of its own, which averages over that many placements. */
static inline uint64_t sampling_recolour(const PageMap *map, uint64_t physical_line) {
  uint64_t change = scramble(physical_line) >> (64 - map->colour_bits);
  return physical_line ^ change << map->offset_bits;
}

/* A sampled chase must cost the TLB what the whole one would, so the TLB is asked for other pages
 * than the caches are. The first accesses meet each page's one compulsory miss. Each later one
 * stands for its share of all the other lines, which fall on pages at random. */
static inline uint32_t sampling_chased_page(uint32_t position, uint32_t pages) {
  if (position < pages) return position;
  return (uint32_t)((scramble(position) >> 32) * pages >> 32);
}

/* What one of those later accesses stands for, given the time of its own translation. */
static inline Time sampling_weigh(const Machine *machine, Time tlb_time) {
  int lines = 1 << machine_offset_bits(machine);
  int real_lines = lines << machine->sample_shift;
  return tlb_time * (real_lines - 1) / (lines - 1);
}
