/* Choosing an address space's TLB tag, and deciding what to flush, as Linux 6.12 does.
 *
 * `pcid` is x86's six slots a CPU (choose_new_asid). `asid` is arm64's machine-wide numbers, in
 * generations (check_and_switch_context). The caller does the flushing.
 * Not modelled: pinned ASIDs, AMD's global ASIDs. */
#pragma once

#include "core/hardware/tlb.h"

typedef enum { TAGGING_NONE, TAGGING_PCID, TAGGING_ASID } Tagging;
extern const char *const tagging_names[];

enum { PCID_SLOTS = 6, NO_SPACE = -1 };

typedef struct {
  uint32_t generation, number; /* Generation 0 is none. */
} Asid;

typedef struct {
  Asid asid;
  uint64_t tlb_generation; /* Counts invalidations. */
} SpaceTags;

typedef struct {
  SpaceId loaded;
  bool lazy; /* A kernel thread has borrowed `loaded`. */
  Tag tag;   /* The kernel's. With isolation, user mode runs under tags_for_user's. */
  int slot, next_slot;
  struct {
    int space; /* NO_SPACE until it is first used. */
    uint64_t tlb_generation;
  } slots[PCID_SLOTS];
  Asid active, reserved;
  bool flush_pending;
} CoreTags;

typedef struct {
  Tagging tagging;
  bool isolated; /* PTI: each space has a second tag for user mode. */
  int core_count;
  CoreTags *cores;
  SpaceTags *spaces;
  uint32_t generation, cursor, numbers;
  uint8_t *used; /* A bit for each ASID. */
} Tags;

/* What a switch found when it came to choose a tag. */
typedef enum {
  TAG_SAME,     /* The address space is already loaded. */
  TAG_KEPT,     /* It still has its tag, and its entries are good. */
  TAG_NEW,      /* It takes a tag that nobody else has. */
  TAG_UNTAGGED, /* There are no tags. */
  TAG_STOLEN,   /* It takes another address space's slot. */
  TAG_STALE,    /* Its mappings changed while it was away. */
  TAG_ROLLOVER, /* The ASIDs have run out, and are being handed out afresh. */
  TAG_REASONS
} TagReason;
extern const char *const tag_reason_names[TAG_REASONS];

typedef enum { FLUSH_NOTHING, FLUSH_TAG, FLUSH_EVERYTHING } FlushScope;

typedef struct {
  TagReason reason;
  FlushScope flush;
  SpaceId displaced; /* Whose slot was stolen. */
} TagChange;

uint32_t tags_usable(int asid_bits, bool isolated); /* Must outnumber the cores. */
void tags_init(Tags *tags, Tagging tagging, int asid_bits, bool isolated, int cores, int spaces,
               Arena *arena);
TagChange tags_switch(Tags *tags, int core, SpaceId space); /* KERNEL_SPACE borrows the last. */
Tag tags_for_user(const Tags *tags, Tag kernel_tag);

/* A space's mappings changed. Returns the cores that must flush now; the rest catch up later. */
uint64_t tags_invalidate(Tags *tags, SpaceId space);
