#include "core/replay/replay.h"

#include "core/util/text.h"
#include <math.h>

/* Reads one field, and moves to the colon or the end that follows it. */
static bool read_field(const char **at, const char *name, Unit expected, uint64_t *field,
                       Error *error) {
  if (!**at) return fail(error, "%s is missing: write SIZE:WAYS:LINE, such as 32K:8:64", name);
  double value;
  Unit unit;
  const char *end = read_quantity(*at, &value, &unit);
  if (!end || (*end && *end != ':') || (unit != UNIT_NONE && unit != expected) || value < 1 ||
      value != floor(value))
    return fail(error, "%s must be a whole number above zero, as in 32K:8:64", name);
  *field = (uint64_t)fmin(value, 0x1p62);
  *at = *end ? end + 1 : end;
  return true;
}

static bool read_policy(const char *word, Policy *policy, Error *error) {
  int index = *word ? find_word(policy_names, word) : POLICY_LRU;
  *policy = (Policy)index;
  if (index >= 0) return true;
  Text choices = {0};
  text_add_words(&choices, policy_names);
  error_set(error, "the policy must be %s", choices.data);
  free(choices.data);
  return false;
}

static bool read_cache(const char *at, CacheShape *shape, uint8_t *line_shift, Error *error) {
  uint64_t size_bytes, ways, line_bytes;
  if (!read_field(&at, "the size", UNIT_BYTES, &size_bytes, error) ||
      !read_field(&at, "the number of ways", UNIT_NONE, &ways, error) ||
      !read_field(&at, "the line size", UNIT_BYTES, &line_bytes, error) ||
      !read_policy(at, &shape->policy, error))
    return false;
  if (line_bytes < MIN_LINE_BYTES || line_bytes > MAX_LINE_BYTES || line_bytes & (line_bytes - 1))
    return fail(error, "the line size must be a power of two from %d B to %s", MIN_LINE_BYTES,
                format_bytes(MAX_LINE_BYTES).text);
  if (ways > CACHE_MAX_WAYS)
    return fail(error, "the limit is %s ways", format_number(CACHE_MAX_WAYS).text);
  if (size_bytes / line_bytes > CACHE_MAX_LINES)
    return fail(error, "the limit is %s lines, which is %s", format_number(CACHE_MAX_LINES).text,
                format_bytes((double)(CACHE_MAX_LINES * line_bytes)).text);
  if (size_bytes % (ways * line_bytes))
    return fail(error, "the size must be a multiple of ways × line size, which is %s bytes",
                format_number((double)(ways * line_bytes)).text);
  if (size_bytes / line_bytes / ways > MAX_SETS)
    return fail(error, "the limit is %s sets", format_number(MAX_SETS).text);
  shape->sets = (uint32_t)(size_bytes / line_bytes / ways);
  shape->ways = (uint32_t)ways;
  *line_shift = (uint8_t)__builtin_ctzll(line_bytes);
  return true;
}

bool replay_add_cache(Replay *replay, const char *description, Error *error) {
  Hierarchy *hierarchy = &replay->hierarchy;
  int level = hierarchy->levels;
  if (level == MAX_LEVELS) return fail(error, "the limit is %d levels", MAX_LEVELS);
  CacheShape shape;
  if (!read_cache(description, &shape, &hierarchy->line_shift[level], error)) return false;
  if (level && hierarchy->line_shift[level] < hierarchy->line_shift[level - 1])
    return fail(error, "its lines must be at least as long as those of the level above");
  hierarchy->caches[level] = arena_allocate(&replay->arena, 1, sizeof(Cache));
  cache_init(hierarchy->caches[level], shape, replay->seed + (uint64_t)level, &replay->arena);
  hierarchy->levels++;
  return true;
}

void replay_accesses(void *context, const TraceAccess *accesses, size_t count) {
  const Hierarchy *hierarchy = &((Replay *)context)->hierarchy;
  unsigned shift = hierarchy->line_shift[0];
  uint64_t line_bytes = 1ULL << shift, fetches[MAX_LEVELS] = {0};
  Request requests[TRACE_BATCH];
  size_t waiting = 0;
  for (const TraceAccess *access = accesses; access < accesses + count; access++)
    for (uint64_t address = access->address, left = access->size_bytes; left;) {
      uint64_t part = MIN(left, line_bytes - (address & (line_bytes - 1)));
      RequestKind write = part == line_bytes ? REQUEST_WRITE_LINE : REQUEST_WRITE;
      requests[waiting++] = request_for(address >> shift, access->write ? write : REQUEST_READ);
      address += part;
      left -= part;
      if (waiting < COUNT(requests)) continue;
      hierarchy_run(hierarchy, requests, waiting, fetches);
      waiting = 0;
    }
  hierarchy_run(hierarchy, requests, waiting, fetches);
}
