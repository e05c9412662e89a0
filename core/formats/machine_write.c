#include "core/formats/machine_file.h"

static void write_access_cost(cJSON *json, const AccessCost *cost, const char *basis) {
  const Time *chased = cost->by[false];
  const Time *in_sequence = cost->by[true];
  PUT(json, {"read", in_ns(chased[false])}, {"write", in_ns(chased[true])},
      {"stream_read", in_ns(in_sequence[false])}, {"stream_write", in_ns(in_sequence[true])},
      {"basis", .text = basis});
}

static void write_ways(cJSON *json, CacheShape shape) {
  PUT(json, {"ways", shape.ways});
  if (shape.policy != POLICY_LRU) PUT(json, {"policy", .text = policy_names[shape.policy]});
  if (shape.hashed) cJSON_AddTrueToObject(json, "hashed");
}

static cJSON *write_cache(const Machine *machine, int level, const char *basis) {
  const CacheLevel *cache = &machine->caches[level];
  double line_bytes = 1 << machine->line_shift;
  cJSON *json = cJSON_CreateObject();
  PUT(json, {"size", line_bytes * cache->shape.sets * cache->shape.ways});
  write_ways(json, cache->shape);
  cJSON_AddBoolToObject(json, "shared", cache->shared);
  if (cache->victim) cJSON_AddTrueToObject(json, "victim");
  if (!cache->shared) PUT(json, {"sleep_loss", line_bytes * cache->sleep_loss_lines});
  write_access_cost(json, &cache->cost, basis);
  return json;
}

static cJSON *write_tlb(const Machine *machine, int level, const char *basis) {
  CacheShape shape = machine->tlbs[level];
  cJSON *json = cJSON_CreateObject();
  PUT(json, {"entries", shape.sets * shape.ways}, {"basis", .text = basis});
  if (level > 0) PUT(json, {"hit", in_ns(machine->tlb2_hit)});
  /* Left out, the ways follow the entries, so that a scene can change just those. */
  bool is_plain = level == 0 && shape.sets == 1 && shape.policy == POLICY_LRU;
  if (!is_plain) write_ways(json, shape);
  return json;
}

/* A machine's JSON is laid over the textbook machine's, so a level that it lacks must be null. */
cJSON *machine_write(const Machine *machine, const MachineLabels *labels) {
  cJSON *json = cJSON_CreateObject();
  PUT(json, {"name", .text = labels->name}, {"source", .text = labels->source},
      {"line", 1 << machine->line_shift}, {"page", 1 << machine->page_shift});
  for (int level = 0; cache_keys[level]; level++) {
    cJSON *cache = level < machine->levels ? write_cache(machine, level, labels->cache_bases[level])
                                           : cJSON_CreateNull();
    cJSON_AddItemToObject(json, cache_keys[level], cache);
  }
  write_access_cost(cJSON_AddObjectToObject(json, "memory"), &machine->memory,
                    labels->memory_basis);
  write_access_cost(cJSON_AddObjectToObject(json, "transfer"), &machine->transfer,
                    labels->transfer_basis);
  write_access_cost(cJSON_AddObjectToObject(json, "idle_transfer"), &machine->idle_transfer,
                    labels->idle_transfer_basis);
  for (int level = 0; tlb_keys[level]; level++) {
    cJSON *tlb = level < machine->tlb_levels ? write_tlb(machine, level, labels->tlb_bases[level])
                                             : cJSON_CreateNull();
    cJSON_AddItemToObject(json, tlb_keys[level], tlb);
  }

  PUT(json, {"walk", in_ns(machine->walk)},
      {"stream_walk", (double)machine->stream_walk_permille / PERMILLE},
      {"kernel_pages", machine->kernel_pages},
      {"task_footprint", machine->task_lines << machine->line_shift},
      {"predictor", machine->predictor_entries});
  cJSON_AddBoolToObject(json, "pair_prefetch", machine->pair_prefetch);
  PUT(json, {"pair_share", (double)machine->pair_permille / PERMILLE},
      {"memory_pair_share", (double)machine->memory_pair_permille / PERMILLE},
      {"l1_prefetch_pages", machine->l1_prefetch_pages},
      {"host_table_lines", (double)machine->host_table_permille / PERMILLE},
      {"turnover", in_ns(machine->turnover)});
  cJSON_AddBoolToObject(json, "cached_walks", machine->cached_walks);
  if (machine->exact_slices) cJSON_AddTrueToObject(json, "exact_slices");
  cJSON *costs = cJSON_AddObjectToObject(json, "costs");
  for (Cost cost = 0; cost < COSTS; cost++)
    PUT(costs, {cost_names[cost], in_ns(machine->costs[cost])});
  PUT(costs, {"basis", .text = labels->costs_basis});
  return json;
}
