/* Many accesses to a hierarchy at once, with the same result as hierarchy_access on each.
 *
 * No level changes one above it. So a level only turns one stream of requests into another, and a
 * run of accesses can go through one level at a time, in a tight loop. */
#pragma once

#include "core/hardware/hierarchy.h"

/* A line of the first level, with flags in the low bits. */
typedef uint64_t LineRequest;
enum { REQUEST_DIRTIES = 1, REQUEST_SUPPLIES_LINE = 2, REQUEST_FLAG_BITS = 2 };

/* The line must leave room for the flags. */
static inline LineRequest request_for(uint64_t line, RequestKind kind) {
  LineRequest request = line << REQUEST_FLAG_BITS;
  if (kind != REQUEST_READ) request |= REQUEST_DIRTIES;
  if (kind == REQUEST_WRITE_LINE) request |= REQUEST_SUPPLIES_LINE;
  return request;
}

static inline uint64_t request_line(LineRequest request) { return request >> REQUEST_FLAG_BITS; }

/* Adds to `fetches` the lines that each level had to read from below. */
void hierarchy_run_from(const Hierarchy *hierarchy, int level, const LineRequest *requests,
                        size_t count, uint64_t fetches[MAX_LEVELS]);

static inline void hierarchy_run(const Hierarchy *hierarchy, const LineRequest *requests,
                                 size_t count, uint64_t fetches[MAX_LEVELS]) {
  hierarchy_run_from(hierarchy, L1, requests, count, fetches);
}
