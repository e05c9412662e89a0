#include "core/hardware/sampled_machine.h"

static void multiply_cost(AccessCost *cost, int factor) {
  for (size_t prefetched = 0; prefetched < COUNT(cost->by); prefetched++)
    for (size_t write = 0; write < COUNT(cost->by[0]); write++)
      cost->by[prefetched][write] *= factor;
}

bool machine_sample(Machine *machine, int shift, Error *error) {
  int factor = 1 << shift;
  for (int level = 0; level < machine->levels; level++) {
    CacheLevel *cache = &machine->caches[level];
    if (cache->shape.sets % (uint32_t)factor != 0)
      return fail(error, "must divide every cache's sets");
    cache->shape.sets /= (uint32_t)factor;
    cache->sleep_loss_lines /= factor;
    multiply_cost(&cache->cost, factor);
  }
  multiply_cost(&machine->memory, factor);
  multiply_cost(&machine->transfer, factor);
  multiply_cost(&machine->idle_transfer, factor);
  machine->task_lines /= factor;
  machine->line_shift += shift;
  machine->sample_shift = shift;
  return true;
}
