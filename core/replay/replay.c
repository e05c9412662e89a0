#include "core/replay/replay.h"

#include "core/hardware/fast/hierarchy_run.h"
#include "core/util/text.h"
#include <math.h>

/* One level, as its description gives it. */
typedef struct {
  uint64_t size_bytes, ways, line_bytes;
  Policy policy;
} Description;

/* Reads one field, and moves past the colon that follows it, if any. */
static bool read_field(const char **at, const char *name, Unit expected, uint64_t *field,
                       Error *error) {
  const double beyond_any_limit = 0x1p62;
  if (!**at) return fail(error, "%s is missing: write SIZE:WAYS:LINE, such as 32K:8:64", name);
  double value;
  Unit unit;
  const char *end = read_quantity(*at, &value, &unit);
  bool is_quantity = end && (*end == '\0' || *end == ':');
  if (!is_quantity || (unit != UNIT_NONE && unit != expected) || value < 1 || value != floor(value))
    return fail(error, "%s must be a whole number above zero, as in 32K:8:64", name);
  *field = (uint64_t)fmin(value, beyond_any_limit);
  *at = *end == ':' ? end + 1 : end;
  return true;
}

static bool read_policy(const char *word, Policy *policy, Error *error) {
  int index = *word ? find_word(policy_names, word) : POLICY_LRU;
  if (index < 0) {
    Text choices = {0};
    text_add_words(&choices, policy_names);
    error_set(error, "the policy must be %s", choices.data);
    free(choices.data);
    return false;
  }
  *policy = (Policy)index;
  return true;
}

static bool read_description(const char *at, Description *cache, Error *error) {
  return read_field(&at, "the size", UNIT_BYTES, &cache->size_bytes, error) &&
         read_field(&at, "the number of ways", UNIT_NONE, &cache->ways, error) &&
         read_field(&at, "the line size", UNIT_BYTES, &cache->line_bytes, error) &&
         read_policy(at, &cache->policy, error);
}

static bool check_description(const Description *cache, Error *error) {
  bool power_of_two = (cache->line_bytes & (cache->line_bytes - 1)) == 0;
  if (!power_of_two || cache->line_bytes > MAX_LINE_BYTES)
    return fail(error, "the line size must be a power of two from 1 B to %s",
                format_bytes(MAX_LINE_BYTES).text);
  if (cache->ways > CACHE_MAX_WAYS)
    return fail(error, "the limit is %s ways", format_number(CACHE_MAX_WAYS).text);
  if (cache->size_bytes / cache->line_bytes > CACHE_MAX_LINES)
    return fail(error, "the limit is %s lines, which is %s", format_number(CACHE_MAX_LINES).text,
                format_bytes((double)(CACHE_MAX_LINES * cache->line_bytes)).text);
  uint64_t set_bytes = cache->ways * cache->line_bytes;
  if (cache->size_bytes % set_bytes != 0)
    return fail(error, "the size must be a multiple of ways × line size, which is %s bytes",
                format_number((double)set_bytes).text);
  if (cache->size_bytes / set_bytes > MAX_SETS)
    return fail(error, "the limit is %s sets", format_number(MAX_SETS).text);
  return true;
}

bool replay_add_cache(Replay *replay, const char *description, Error *error) {
  Hierarchy *hierarchy = &replay->hierarchy;
  int level = hierarchy->levels;
  if (level == MAX_LEVELS) return fail(error, "the limit is %d levels", MAX_LEVELS);
  Description cache;
  if (!read_description(description, &cache, error)) return false;
  if (!check_description(&cache, error)) return false;
  uint8_t line_shift = (uint8_t)__builtin_ctzll(cache.line_bytes);
  if (level > 0 && line_shift < hierarchy->line_shift[level - 1])
    return fail(error, "its lines must be at least as long as those of the level above");

  CacheShape shape = {
      .sets = (uint32_t)(cache.size_bytes / cache.line_bytes / cache.ways),
      .ways = (uint32_t)cache.ways,
      .policy = cache.policy,
  };
  hierarchy->line_shift[level] = line_shift;
  hierarchy->caches[level] = arena_allocate(&replay->arena, 1, sizeof(Cache));
  cache_init(hierarchy->caches[level], shape, replay->seed + (uint64_t)level, &replay->arena);
  hierarchy->levels++;
  return true;
}

/* Requests that wait to go through the caches together. */
typedef struct {
  LineRequest requests[TRACE_BATCH];
  size_t count;
} Waiting;

static void run_waiting(const Hierarchy *hierarchy, Waiting *waiting) {
  uint64_t fetches[MAX_LEVELS] = {0};
  hierarchy_run(hierarchy, waiting->requests, waiting->count, fetches);
  waiting->count = 0;
}

/* A run needs spare bits in a line's number. Lines of 1 or 2 bytes leave too few of an address's
 * 64, so they go one at a time. */
static inline void submit(const Hierarchy *hierarchy, Waiting *waiting, uint64_t address,
                          RequestKind kind) {
  int line_shift = hierarchy->line_shift[L1];
  if (line_shift < REQUEST_FLAG_BITS) {
    hierarchy_access(hierarchy, address, kind);
    return;
  }
  waiting->requests[waiting->count] = request_for(address >> line_shift, kind);
  waiting->count++;
  if (waiting->count == COUNT(waiting->requests)) run_waiting(hierarchy, waiting);
}

/* An access is cut at the boundaries of the first level's lines, and each piece is one request. */
void replay_accesses(void *context, const TraceAccess *accesses, size_t count) {
  const Replay *replay = context;
  const Hierarchy *hierarchy = &replay->hierarchy;
  uint64_t line_bytes = 1ULL << hierarchy->line_shift[L1];
  Waiting waiting;
  waiting.count = 0;
  for (size_t i = 0; i < count; i++) {
    uint64_t address = accesses[i].address;
    uint64_t left_bytes = accesses[i].size_bytes;
    while (left_bytes > 0) {
      uint64_t offset = address & (line_bytes - 1);
      uint64_t piece_bytes = MIN(left_bytes, line_bytes - offset);
      RequestKind write = piece_bytes == line_bytes ? REQUEST_WRITE_LINE : REQUEST_WRITE;
      submit(hierarchy, &waiting, address, accesses[i].write ? write : REQUEST_READ);
      address += piece_bytes;
      left_bytes -= piece_bytes;
    }
  }
  run_waiting(hierarchy, &waiting);
}
