#include "core/hardware/tlb.h"

void tlb_init(Tlb *tlb, const Machine *machine, uint64_t seed, Arena *arena) {
  *tlb = (Tlb){.levels = machine->tlb_levels};
  for (int level = 0; level < tlb->levels; level++) {
    CacheShape shape = machine->tlbs[level];
    cache_init(&tlb->caches[level], shape, seed, arena);
    tlb->owners[level] = arena_allocate(arena, cache_slots_of(shape), sizeof(SpaceId));
  }
}

/* Enters a translation in one level, and notes where it went and whose it replaced. */
static void refill(Tlb *tlb, int level, uint64_t key, Translation *translation) {
  Fill fill = cache_fill(&tlb->caches[level], key, false);
  SpaceId *owner = &tlb->owners[level][fill.slot];
  translation->slot = fill.slot;
  translation->evicted = fill.evicted_state == LINE_INVALID ? NO_OWNER : *owner;
  translation->evicted_page = tlb_key_page(fill.evicted);
  *owner = translation->owner;
  tlb->filled = true;
}

/* The MMU asks each level in turn. It believes any entry whose tag and page match, and cannot know
 * whether that came from the page table that is loaded now. If no level has one, it walks the page
 * table. Either way, every level that missed keeps the answer. */
void tlb_translate(Tlb *tlb, Tag tag, VirtualPage page, SpaceId table, Translation *translation) {
  uint64_t key = tlb_key(tag, page);
  translation->owner = table;
  translation->evicted = NO_OWNER;
  int level = 0;
  for (; level < tlb->levels; level++) {
    int32_t slot = cache_lookup(&tlb->caches[level], key);
    if (slot == NO_SLOT) continue;
    translation->slot = slot;
    translation->owner = tlb->owners[level][slot];
    break;
  }
  translation->level = level;
  for (int missed = level - 1; missed >= 0; missed--) refill(tlb, missed, key, translation);
}

bool tlb_holds(const Tlb *tlb, Tag tag, VirtualPage page) {
  for (int level = 0; level < tlb->levels; level++)
    if (cache_find(&tlb->caches[level], tlb_key(tag, page)) != NO_SLOT) return true;
  return false;
}

/* Drops one level's entries whose tags lie in a range, and returns how many. It goes from the last
 * slot to the first, so that the emptied ways fill again in order. */
static int flush_level(Tlb *tlb, int level, Tag first, Tag last) {
  Cache *cache = &tlb->caches[level];
  int dropped = 0;
  for (int32_t slot = (int32_t)cache_slots_of(cache->shape) - 1; slot >= 0; slot--) {
    if (cache->states[slot] == LINE_INVALID) continue;
    Tag tag = tlb_key_tag(cache->keys[slot]);
    if (tag < first || tag > last) {
      tlb->filled = true;
      continue;
    }
    cache_invalidate(cache, slot);
    dropped++;
  }
  return dropped;
}

/* A flush reaches every level. The TLB still counts as filled only if some entry survives. */
static int flush(Tlb *tlb, Tag first, Tag last) {
  if (!tlb->filled) return 0;
  tlb->filled = false;
  int dropped = flush_level(tlb, L1, first, last);
  for (int level = L2; level < tlb->levels; level++) flush_level(tlb, level, first, last);
  return dropped;
}

int tlb_flush_tag(Tlb *tlb, Tag tag) { return flush(tlb, tag, tag); }

int tlb_flush_all(Tlb *tlb) { return flush(tlb, 0, GLOBAL_TAG); }
