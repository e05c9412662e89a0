#include "core/hardware/cost.h"

static Time slowest_from(const Machine *machine, LineSource source, bool prefetched) {
  Time read = cost_of_line(machine, source, prefetched, false);
  Time write = cost_of_line(machine, source, prefetched, true);
  return MAX(read, write);
}

static Time slowest_line(const Machine *machine, bool prefetched) {
  Time from_busy = slowest_from(machine, (LineSource){.transfer = TRANSFER_FROM_BUSY}, prefetched);
  Time from_idle = slowest_from(machine, (LineSource){.transfer = TRANSFER_FROM_IDLE}, prefetched);
  Time slowest = MAX(from_busy, from_idle);
  for (int level = 0; level <= machine->levels; level++)
    slowest = MAX(slowest, slowest_from(machine, (LineSource){.level = level}, prefetched));
  return slowest;
}

WorstCase cost_at_worst(const Machine *machine) {
  return (WorstCase){
      .translation = MAX(machine->walk, machine->tlb2_hit),
      .line = MAX(slowest_line(machine, false), slowest_line(machine, true)),
  };
}
