#include "core/workload/burst.h"

#include <math.h>

static bool ends_burst(const Op *op) {
  switch (op->kind) {
  case OP_IO:
  case OP_SLEEP:
  case OP_READ:
  case OP_WAIT:
  case OP_EXIT: return true;
  default: return false;
  }
}

/* Whether the loop that this operation closes can be left only by running out of laps. */
static bool loop_never_blocks(const Program *program, const Op *again) {
  for (const Op *op = &program->ops[again->target]; op < again; op++)
    if (ends_burst(op)) return false;
  return true;
}

bool has_endless_burst(const Program *program) {
  for (const Op *op = program->ops; op->kind != OP_EXIT; op++) {
    if (op->passes == FOREVER) return true;
    if (op->kind == OP_AGAIN && op->amount == FOREVER && loop_never_blocks(program, op))
      return true;
  }
  return false;
}

/* One operation */

Time access_length(const Op *op, const Machine *machine, const Symbols *symbols) {
  uint64_t lines = op_distinct_lines(op);
  if (op->kind == OP_TRACE) lines = op_pages(op, machine, symbols) << machine_offset_bits(machine);
  bool prefetched = op->kind == OP_SWEEP && op->pattern == PATTERN_SEQUENTIAL;
  for (int level = 0; level < machine->levels; level++) {
    const CacheLevel *cache = &machine->caches[level];
    if (lines <= cache_slots_of(cache->shape)) return cache->cost.by[prefetched][op->write];
  }
  return machine->memory.by[prefetched][op->write];
}

static double op_length(const Op *op, const Machine *machine, const Symbols *symbols) {
  double instruction = (double)machine->costs[COST_INSTRUCTION];
  switch (op->kind) {
  case OP_COMPUTE: return (double)op->amount;
  case OP_LOAD:
  case OP_SQUARE:
  case OP_ADD:
  case OP_MUL: return instruction;
  case OP_BRANCH: return (double)op->amount * instruction;
  case OP_SWEEP:
  case OP_TOUCH:
  case OP_TRACE:
  case OP_ACCESS:
    if (op->passes == FOREVER) return INFINITY;
    return (double)op->passes * (double)op->amount * (double)access_length(op, machine, symbols);
  default: return 0;
  }
}

/* A stretch of a program */

typedef struct {
  const Program *program;
  const Machine *machine;
  const Symbols *symbols;
  double length;
  bool has_ended;
} Walk;

/* Walks from the PC until the burst ends, or until it comes to the end of the innermost loop around
 * the PC. Returns where it stopped. */
static const Op *walk_to_end_of_lap(Walk *walk, int pc);

/* Every lap of a loop is like the first, so only one is walked. */
static const Op *walk_laps(Walk *walk, int first_pc, int64_t laps, bool forever) {
  double before = walk->length;
  walk->length = 0;
  const Op *last = walk_to_end_of_lap(walk, first_pc);
  if (!walk->has_ended) walk->length = forever ? INFINITY : walk->length * (double)laps;
  walk->length += before;
  return last;
}

static const Op *walk_to_end_of_lap(Walk *walk, int pc) {
  const Op *ops = walk->program->ops;
  for (const Op *op = &ops[pc];; op++) {
    if (op->kind == OP_AGAIN) return op;
    if (op->kind == OP_REPEAT)
      op = walk_laps(walk, (int)(op - ops) + 1, op->amount, op->amount == FOREVER);
    else if (ends_burst(op))
      walk->has_ended = true;
    else
      walk->length += op_length(op, walk->machine, walk->symbols);
    if (walk->has_ended) return op;
  }
}

double burst_length(const Program *program, int pc, const Loops *loops, const Machine *machine,
                    const Symbols *symbols) {
  Walk walk = {.program = program, .machine = machine, .symbols = symbols};
  for (;;) {
    const Op *again = walk_to_end_of_lap(&walk, pc);
    if (walk.has_ended) return walk.length;
    int64_t more_laps = loops->laps_left[again->depth] - 1;
    if (more_laps > 0) walk_laps(&walk, again->target, more_laps, again->amount == FOREVER);
    if (walk.has_ended) return walk.length;
    pc = (int)(again - program->ops) + 1;
  }
}
