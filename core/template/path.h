/* Taking a name such as "totals.switches" apart, one segment at a time. */
#pragma once

#include <stdbool.h>
#include <string.h>
#include <strings.h>

typedef struct {
  const char *start;
  size_t length;
  const char *rest; /* The path after the dot, or NULL if this segment is the last. */
} PathSegment;

static inline PathSegment path_segment(const char *path) {
  size_t length = strcspn(path, ".");
  const char *rest = path[length] ? path + length + 1 : NULL;
  return (PathSegment){.start = path, .length = length, .rest = rest};
}

static inline bool path_segment_is(PathSegment segment, const char *key) {
  return strncasecmp(key, segment.start, segment.length) == 0 && !key[segment.length];
}
