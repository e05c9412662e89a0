/* The caches that one core's accesses pass through, from L1 down to memory.
 *
 * Every level is write-back and write-allocate. A miss fills every level on the way, and no level
 * evicts from another. The exception is a victim level, such as the L3 of AMD's Zen, which holds
 * only what the level above has evicted. Timing and other cores are in memory.h. */
#pragma once

#include "core/hardware/traffic.h"

enum { MAX_LEVELS = 4 };
enum { L1 = 0, L2 = 1 }; /* Levels are counted from the core. Memory is the one after the last. */

typedef struct {
  int levels;
  Cache *caches[MAX_LEVELS];      /* Shared levels appear in several cores' hierarchies. */
  uint8_t line_shift[MAX_LEVELS]; /* Never smaller than the level above's. */
  bool victim[MAX_LEVELS];        /* Never L1. Its lines are as long as those above. */
  Traffic *traffic;               /* Into the last level. NULL if there is none. */
  Time now;                       /* Of the access being made. Only the traffic depends on it. */
} Hierarchy;

typedef enum {
  REQUEST_READ,
  REQUEST_WRITE,      /* Of part of a line. */
  REQUEST_WRITE_LINE, /* Of every byte of a line. */
} RequestKind;

/* The time never goes back. It stays at zero without traffic, since the fast paths do not keep it.
 */
static inline void hierarchy_set_time(Hierarchy *hierarchy, Time now) {
  if (hierarchy->traffic && now > hierarchy->now) hierarchy->now = now;
}

/* Each returns the level that served the request, which is `levels` for memory. */
int hierarchy_access(const Hierarchy *hierarchy, uint64_t address, RequestKind kind);
int hierarchy_prefetch(const Hierarchy *hierarchy, int level, uint64_t address);
