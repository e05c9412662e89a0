/* Where pages lie in physical memory. This stands in for the page tables and the page allocator.
 *
 * Caches are physically indexed, and a large cache takes some of its index bits from the frame
 * number. Those low bits are the page's colour. An allocator hands out frames with no regard for
 * colour, so a seeded hash chooses it here. The rest of the frame number spells out the address
 * space and the page, which keeps frames distinct and lets a view say whose line it is:
 *
 *     physical line = | space | virtual page | colour | line within the page |              */
#pragma once

#include "core/hardware/page_table.h"
#include "core/util/random.h"

enum { SPACE_BITS = 15, PAGE_BITS = 24, MAX_COLOUR_BITS = 16, PHYSICAL_LINE_BITS = 62 };
enum { KERNEL_SPACE = 0 };

typedef struct {
  uint64_t seed;
  int offset_bits; /* Of a line within its page. */
  int colour_bits;
  PageTables tables; /* For the few pages whose frames the scenario gives. */
} PageMap;

typedef struct {
  SpaceId space;
  VirtualPage page;
} PageOrigin;

static inline uint64_t low_bits(uint64_t value, int bits) { return value & ((1ULL << bits) - 1); }

static inline PageMap page_map_for(const Machine *machine, uint64_t seed) {
  int offset_bits = machine_offset_bits(machine);
  int spare_bits = PHYSICAL_LINE_BITS - SPACE_BITS - PAGE_BITS - offset_bits;
  return (PageMap){
      .seed = scramble(seed),
      .offset_bits = offset_bits,
      .colour_bits = MIN(MAX_COLOUR_BITS, spare_bits),
  };
}

static inline VirtualPage page_map_page_of(const PageMap *map, uint64_t virtual_line) {
  return (VirtualPage)(virtual_line >> map->offset_bits);
}

static inline uint64_t page_map_name(SpaceId space, VirtualPage page) {
  return (uint64_t)space << PAGE_BITS | page;
}

/* The frame that a page table gives the page, or else a colour that stands for one. */
static inline Frame page_map_frame(const PageMap *map, SpaceId space, VirtualPage page) {
  if (map->tables.count > 0) {
    const PageTableEntry *entry = page_tables_find(&map->tables, space, page);
    if (entry) return entry->frame;
  }
  uint64_t hash = scramble(map->seed + page_map_name(space, page));
  return (Frame)(hash >> (64 - map->colour_bits));
}

static inline uint32_t page_map_colour(const PageMap *map, SpaceId space, VirtualPage page) {
  return (uint32_t)low_bits(page_map_frame(map, space, page), map->colour_bits);
}

/* Translation replaces the page number with the frame number, and leaves the offset alone. */
static inline uint64_t page_map_line(const PageMap *map, SpaceId space, uint64_t virtual_line) {
  VirtualPage page = page_map_page_of(map, virtual_line);
  uint64_t name = page_map_name(space, page);
  uint64_t frame = name << map->colour_bits | page_map_colour(map, space, page);
  return frame << map->offset_bits | low_bits(virtual_line, map->offset_bits);
}

/* The reverse, for views: whose page a line is in. */
static inline PageOrigin page_map_origin(const PageMap *map, uint64_t physical_line) {
  uint64_t name = physical_line >> (map->offset_bits + map->colour_bits);
  return (PageOrigin){
      .space = (SpaceId)(name >> PAGE_BITS),
      .page = (VirtualPage)low_bits(name, PAGE_BITS),
  };
}
