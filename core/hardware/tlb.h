/* A TLB of one or two levels: recent translations, each under a tag.
 *
 * The kernel chooses tags and decides when to flush (kernel/tags.h). An entry remembers whose page
 * table it came from, so a missing flush really hands one process another's frames.
 * Not modelled: huge pages, page-walk caches. */
#pragma once

#include "core/hardware/machine.h"

typedef uint32_t Tag;
typedef uint16_t SpaceId;
typedef uint32_t VirtualPage;
enum { GLOBAL_TAG = 1 << 16 }; /* Matches under every address space. */
enum { NO_OWNER = -1 };

typedef struct {
  int levels;
  Cache caches[MAX_TLB_LEVELS];
  SpaceId *owners[MAX_TLB_LEVELS]; /* By slot: whose page table the entry came from. */
  bool filled;                     /* False if it is known to be empty. */
} Tlb;

typedef struct {
  int level;     /* That had it, or `levels` after a page walk. */
  int32_t slot;  /* In the first level. */
  SpaceId owner; /* Whose frame it names. */
  int evicted;   /* The owner of the first-level entry pushed out, or NO_OWNER. */
  VirtualPage evicted_page;
} Translation;

/* An entry matches only if both its tag and its page do. The page chooses the set, with the
 * tag mixed in unless the sets are a power of two and unhashed. */
enum { TLB_TAG_SHIFT = 32 };
static inline uint64_t tlb_key(Tag tag, VirtualPage page) {
  return (uint64_t)tag << TLB_TAG_SHIFT | page;
}
static inline Tag tlb_key_tag(uint64_t key) { return (Tag)(key >> TLB_TAG_SHIFT); }
static inline VirtualPage tlb_key_page(uint64_t key) { return (VirtualPage)key; }

void tlb_init(Tlb *tlb, const Machine *machine, uint64_t seed, Arena *arena);

/* `table` is the address space whose page table a miss walks. */
void tlb_translate(Tlb *tlb, Tag tag, VirtualPage page, SpaceId table, Translation *translation);

/* Whether any level has an entry that matches. It changes nothing. */
bool tlb_holds(const Tlb *tlb, Tag tag, VirtualPage page);

/* Each returns how many first-level entries it dropped. */
int tlb_flush_tag(Tlb *tlb, Tag tag); /* Global entries survive. */
int tlb_flush_all(Tlb *tlb);
