#include "core/sim/pass_runs.h"

#include "core/hardware/fast/memory_run.h"
#include "core/hardware/fast/processor.h"

/* Lists are made in whole chunks, which the compiler turns into SIMD with nothing left over. */
enum { CHUNK = 16 };

typedef struct {
  const Pass *pass;
  int offset_bits;
  uint32_t position;
  size_t count;
  uint32_t lines[RUN_MAX];
} Listing;

HOT size_t whole_chunks(size_t count) { return (count + CHUNK - 1) / CHUNK * CHUNK; }

HOT void shuffle_all(uint32_t *values, size_t count, int bits) {
  for (size_t i = 0; i < whole_chunks(count); i++) values[i] = shuffle_round(values[i], bits);
}

/* As chased_line, but a round at a time. After each, those still out of range are gathered for the
 * next. Whether one is out of range is a matter of chance, so nothing branches on it. */
HOT void shuffle(uint32_t *lines, size_t count, uint32_t extent) {
  int bits = shuffle_bits(extent);
  shuffle_all(lines, count, bits);
  if (extent == 1U << bits) return;

  uint32_t strays[RUN_MAX];
  uint16_t places[RUN_MAX];
  size_t left = 0;
  for (size_t i = 0; i < count; i++) {
    strays[left] = lines[i];
    places[left] = (uint16_t)i;
    left += lines[i] >= extent ? 1 : 0;
  }
  while (left > 0) {
    size_t gathered = left;
    for (size_t i = gathered; i < whole_chunks(gathered); i++) strays[i] = 0;
    shuffle_all(strays, gathered, bits);
    left = 0;
    for (size_t i = 0; i < gathered; i++) {
      uint32_t line = strays[i];
      lines[places[i]] = line;
      strays[left] = line;
      places[left] = places[i];
      left += line >= extent ? 1 : 0;
    }
  }
}

/* As pass_line, for each position of a run. */
HOT void list_each(Listing *listing) {
  const Op *op = listing->pass->op;
  uint32_t *lines = listing->lines;
  uint32_t first = listing->position;
  uint32_t extent = pass_extent(op);
  uint64_t seed = listing->pass->seed;
  size_t count = listing->count;
  int offset_bits = listing->offset_bits;
  for (size_t i = 0; i < whole_chunks(count); i++) lines[i] = first + (uint32_t)i;
  if (op->pattern == PATTERN_CHASE) shuffle(lines, count, extent);
  if (op->pattern == PATTERN_RANDOM)
    for (size_t i = 0; i < count; i++) lines[i] = drawn_line(lines[i], extent, seed);
  if (op->kind == OP_TOUCH)
    for (size_t i = 0; i < whole_chunks(count); i++) lines[i] = touched_line(lines[i], offset_bits);
}

TUNED(list_lines, list_each, Listing *)

/* Makes up to `count` accesses, and returns how many. */
static size_t make_run(Runner *runner, const Pass *pass, uint32_t position, size_t count) {
  const Machine *machine = runner->memory->machine;
  AccessRun run = {.count = count};
  uint32_t tlb_pages[RUN_MAX];
  if (is_sampled_chase(pass->op, machine)) {
    uint32_t pages = runner->plan.region_pages;
    run.weighed = position >= pages;
    if (!run.weighed) run.count = MIN(count, pages - position);
    for (uint32_t i = 0; i < run.count; i++)
      tlb_pages[i] = sampling_chased_page(position + i, pages);
    run.tlb_pages = tlb_pages;
  }

  Listing listing;
  listing.pass = pass;
  listing.offset_bits = machine_offset_bits(machine);
  listing.position = position;
  listing.count = run.count;
  list_lines(&listing);
  run.lines = listing.lines;
  runner_run(runner, &run);
  return run.count;
}

/* How many accesses, out of those left, are certain to end within a time. */
static int64_t certain_to_fit(int64_t left, Time time, Time slowest_access) {
  return MIN(left, (time - 1) / slowest_access);
}

static RunPlan plan_for(const Pass *pass, const Machine *machine, int64_t expected) {
  const Op *op = pass->op;
  return (RunPlan){
      .first_page = (VirtualPage)pass->first_page,
      .region_pages = pass_pages(op, machine),
      .write = op->write,
      .sequential = op->kind == OP_SWEEP && op->pattern == PATTERN_SEQUENTIAL,
      .distinct = op->pattern != PATTERN_RANDOM,
      .expected = (uint64_t)expected,
  };
}

/* Each run is as long as is certain to fit. Most accesses are far quicker than the slowest, so time
 * is left for a shorter run, and so on until few accesses are left to make alone. */
void pass_make_runs(Memory *memory, const Context *context, const Pass *pass, int64_t from,
                    int64_t to, Time time_allowed, Spent *spent) {
  enum { USUAL_SPEED_UP = 4 }; /* Of an access, against the slowest. */
  Time slowest = pass_slowest_access(memory, pass);
  int64_t expected = certain_to_fit(to - from, time_allowed, slowest / USUAL_SPEED_UP + 1);
  Runner runner;
  RunPlan plan = plan_for(pass, memory->machine, expected);
  runner_begin(&runner, memory, context, &plan);
  int64_t position = from;
  for (;;) {
    Time time_left = time_allowed - runner.tlb_time - runner.cache_time;
    int64_t count = certain_to_fit(to - position, time_left, slowest);
    if (count < SHORTEST_RUN) break;
    position += (int64_t)make_run(&runner, pass, (uint32_t)position, (size_t)MIN(count, RUN_MAX));
  }
  runner_end(&runner);
  spent->accesses += position - from;
  spent->tlb_time += runner.tlb_time;
  spent->cache_time += runner.cache_time;
}
