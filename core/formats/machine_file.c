#include "core/formats/machine_file.h"

#include "core/util/data.h"
#include <math.h>

#define COST_KEYS "read", "write", "stream_read", "stream_write", "basis"

/* Bounded well below json_time's hour, so that no product of a cost and a count overflows. */
static bool read_cost(const cJSON *object, const char *key, Time *time, Error *error) {
  return json_time(object, key, time, error) &&
         (*time <= 100000000 * NS || fail(error, "%s: must be at most 100 ms", key));
}

static bool read_access_cost(const cJSON *json, AccessCost *cost, Error *error) {
  if (!cJSON_GetObjectItem(json, "read")) return fail(error, "read: missing");
  if (!read_cost(json, "read", &cost->by[0][0], error)) return false;
  cost->by[0][1] = cost->by[1][0] = cost->by[0][0];
  if (!read_cost(json, "stream_read", &cost->by[1][0], error)) return false;
  cost->by[1][1] = cost->by[1][0];
  return read_cost(json, "write", &cost->by[0][1], error) &&
         read_cost(json, "stream_write", &cost->by[1][1], error);
}

static bool read_shape(const cJSON *json, double entries, CacheShape *shape, Error *error) {
  int ways = (int)MIN(entries, CACHE_MAX_WAYS), policy = POLICY_LRU;
  if (!json_int(json, "ways", 1, CACHE_MAX_WAYS, &ways, error) ||
      !json_choice(json, "policy", policy_names, &policy, error))
    return false;
  if (ways < 1 || entries < ways || fmod(entries, ways) != 0)
    return fail(error, "%g entries do not make whole sets of %d ways", entries, ways);
  *shape = (CacheShape){(uint32_t)(entries / ways), (uint32_t)ways, (Policy)policy};
  return true;
}

static bool read_cache(const cJSON *json, Machine *machine, Error *error) {
  CacheLevel *level = &machine->caches[machine->levels];
  double size = 0, sleep_loss = 0, line = 1 << machine->line_shift;
  Range sizes = {line, CACHE_MAX_LINES * line, UNIT_BYTES, true};
  if (!json_known_keys(json,
                       WORDS("size", "ways", "policy", "shared", "victim", "sleep_loss", COST_KEYS),
                       error) ||
      !json_number(json, "size", sizes, &size, error) ||
      !read_shape(json, size / line, &level->shape, error) ||
      !json_bool(json, "shared", &level->shared, error) ||
      !json_bool(json, "victim", &level->victim, error) ||
      !json_number(json, "sleep_loss", (Range){0, 16 * MIB, UNIT_BYTES}, &sleep_loss, error) ||
      !read_access_cost(json, &level->cost, error))
    return false;
  level->sleep_loss_lines = (int)(sleep_loss / line);
  if (level->victim && machine->levels == 0) return fail(error, "victim: no level is above it");
  if (!level->shared && machine->private_levels++ < machine->levels)
    return fail(error, "shared: must be true below a shared level");
  machine->levels++;
  return true;
}

static bool read_tlb(const cJSON *json, Machine *machine, Error *error) {
  int entries = 0;
  return json_known_keys(json, WORDS("entries", "ways", "policy", "hit", "basis"), error) &&
         json_int(json, "entries", 1, 65536, &entries, error) &&
         read_cost(json, "hit", &machine->tlb2_hit, error) &&
         read_shape(json, entries, &machine->tlbs[machine->tlb_levels++], error);
}

static bool read_place(const cJSON *json, AccessCost *cost, Error *error) {
  return json_known_keys(json, WORDS(COST_KEYS), error) && read_access_cost(json, cost, error);
}

static bool read_memory(const cJSON *json, Machine *machine, Error *error) {
  return read_place(json, &machine->memory, error);
}

static bool read_transfer(const cJSON *json, Machine *machine, Error *error) {
  return read_place(json, &machine->transfer, error);
}

static bool read_costs(const cJSON *json, Machine *machine, Error *error) {
  if (!json_known_keys(json, cost_names, error)) return false;
  for (int i = 0; i < COSTS; i++)
    if (!read_cost(json, cost_names[i], &machine->costs[i], error)) return false;
  return true;
}

static bool read_shift(const cJSON *json, const char *key, Range range, int *shift, Error *error) {
  double bytes = range.min;
  if (!json_number(json, key, range, &bytes, error)) return false;
  *shift = ilogb(bytes);
  return bytes == ldexp(1, *shift) || fail(error, "%s: must be a power of two", key);
}

static bool read_refinements(const cJSON *json, Machine *machine, Error *error) {
  double task_bytes = 0, stream_walk = 1;
  if (!json_int(json, "kernel_pages", 0, 256, &machine->kernel_pages, error) ||
      !json_number(json, "task_footprint", (Range){0, 64 * KIB, UNIT_BYTES}, &task_bytes, error) ||
      !json_number(json, "stream_walk", (Range){0, 1}, &stream_walk, error) ||
      !json_bool(json, "pair_prefetch", &machine->pair_prefetch, error))
    return false;
  machine->task_lines = (int)task_bytes >> machine->line_shift;
  machine->stream_walk_permille = (int)lround(stream_walk * 1000);
  return true;
}

static void scale_cost(AccessCost *cost, int shift) {
  for (int i = 0; i < 4; i++) cost->by[i / 2][i % 2] <<= shift;
}

/* Set sampling. A sweep treats every line of a page alike, so a cache with a fraction of the sets,
 * given that fraction of the lines, misses as often as the whole. */
static bool read_sample(const cJSON *json, Machine *machine, Error *error) {
  Range range = {1, 1 << MAX(machine->page_shift - machine->line_shift - 1, 0)};
  if (!read_shift(json, "sample", range, &machine->sample_shift, error)) return false;
  int shift = machine->sample_shift;
  for (CacheLevel *level = machine->caches; level < machine->caches + machine->levels; level++) {
    if (level->shape.sets % (1u << shift))
      return fail(error, "sample: must divide every cache's sets");
    level->shape.sets >>= shift;
    level->sleep_loss_lines >>= shift;
    scale_cost(&level->cost, shift);
  }
  scale_cost(&machine->memory, shift);
  scale_cost(&machine->transfer, shift);
  machine->task_lines >>= shift;
  machine->line_shift += shift;
  return true;
}

bool machine_read(const cJSON *json, Machine *machine, Error *error) {
  static const struct {
    const char *key;
    bool (*read)(const cJSON *, Machine *, Error *);
    bool optional;
  } parts[] = {{"l1", read_cache},       {"l2", read_cache, true},    {"l3", read_cache, true},
               {"memory", read_memory},  {"transfer", read_transfer}, {"tlb", read_tlb},
               {"tlb2", read_tlb, true}, {"costs", read_costs}};
  *machine = (Machine){.predictor_entries = 1};
  if (!json_known_keys(json,
                       WORDS("name", "source", "line", "page", "l1", "l2", "l3", "memory",
                             "transfer", "tlb", "tlb2", "walk", "stream_walk", "pair_prefetch",
                             "kernel_pages", "task_footprint", "sample", "predictor", "costs"),
                       error) ||
      !read_shift(json, "line", (Range){16, 256, UNIT_BYTES}, &machine->line_shift, error) ||
      !read_shift(json, "page", (Range){256, 64 * KIB, UNIT_BYTES}, &machine->page_shift, error) ||
      !read_cost(json, "walk", &machine->walk, error) || !read_refinements(json, machine, error) ||
      !json_int(json, "predictor", 1, 4096, &machine->predictor_entries, error))
    return false;
  for (size_t i = 0; i < COUNT(parts); i++) {
    const cJSON *part = cJSON_GetObjectItem(json, parts[i].key);
    if (!part && !parts[i].optional) return fail(error, "%s: missing", parts[i].key);
    if (part && !parts[i].read(part, machine, error)) return fail_in(error, "%s", parts[i].key);
  }
  return read_sample(json, machine, error);
}

cJSON *machine_describe(const cJSON *choice, Error *error) {
  cJSON *preset = cJSON_IsString(choice) ? data_load("machines/", choice->valuestring) : NULL;
  if (choice && !preset && !cJSON_IsObject(choice)) {
    Text names = data_list("machines/");
    error_set(error, "must be an object or a preset: %s", names.data);
    free(names.data);
    return NULL;
  }
  cJSON *machine = data_load("machines/", "textbook");
  json_merge(machine, preset ? preset : choice);
  cJSON_Delete(preset);
  return machine;
}
