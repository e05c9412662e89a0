/* The fast paths against the plain ones. Two copies of a random machine make the same passes, one
 * in runs and one an access at a time, and must stay alike to the last bit. SEEDS=5000 tries more.
 */
#include "tests/support/test.h"

#include "core/hardware/fast/repeats.h"
#include "core/sim/pass.h"
#include "core/sim/pass_order.h"

enum { SPACES = 3 };
static const Time forever = INT64_MAX / 2;

#define ONE_OF(random, ...)                                                                        \
  ((uint32_t[]){__VA_ARGS__})[random_below(random, COUNT(((uint32_t[]){__VA_ARGS__})))]

static bool one_in(uint64_t *random, uint32_t times) { return random_below(random, times) == 0; }

/* Mostly the shapes that have fast paths of their own. */
static CacheShape random_shape(uint64_t *random, uint32_t sets, uint32_t ways) {
  CacheShape shape = {sets, ways, POLICY_LRU};
  if (one_in(random, 8)) shape.policy = ONE_OF(random, POLICY_FIFO, POLICY_PLRU, POLICY_RANDOM);
  if (one_in(random, 10)) shape.sets += 2;
  return shape;
}

static AccessCost random_cost(uint64_t *random) {
  return (AccessCost){{{1 + random_below(random, 9000), 1 + random_below(random, 9000)},
                       {1 + random_below(random, 900), 1 + random_below(random, 900)}}};
}

static Machine random_machine(uint64_t *random) {
  Machine machine = {
      .line_shift = 6,
      .page_shift = (int)ONE_OF(random, 6, 8, 9, 12),
      .levels = (int)ONE_OF(random, 1, 2, 3, 3),
      .memory = random_cost(random),
      .transfer = random_cost(random),
      .tlb_levels = (int)ONE_OF(random, 1, 2, 2),
      .tlb2_hit = 777,
      .walk = 3333,
      .stream_walk_permille = (int)ONE_OF(random, PERMILLE, 123),
      .pair_prefetch = one_in(random, 6),
      .pair_permille = (int)ONE_OF(random, 500, PERMILLE),
      .memory_pair_permille = PERMILLE,
      .task_lines = (int)ONE_OF(random, 0, 9),
  };
  if (machine.page_shift > machine.line_shift && one_in(random, 5)) machine.sample_shift = 2;
  machine.private_levels = (int)random_below(random, (uint32_t)machine.levels + 1);
  for (int level = 0; level < machine.levels; level++) {
    uint32_t sets = level == 2 && one_in(random, 4) ? 4096 : ONE_OF(random, 1, 4, 16) << level;
    machine.caches[level] = (CacheLevel){
        .shape = random_shape(random, sets, ONE_OF(random, 1, 3, 8, 8, 12, 16, 20)),
        .victim = level > 0 && one_in(random, 6),
        .cost = random_cost(random),
    };
  }
  machine.tlbs[0] = one_in(random, 4) ? random_shape(random, 8, 4)
                                      : random_shape(random, 1, ONE_OF(random, 1, 7, 64, 72, 256));
  machine.tlbs[1] = random_shape(random, ONE_OF(random, 2, 32, 128), ONE_OF(random, 1, 5, 12, 16));
  return machine;
}

static Op random_op(uint64_t *random) {
  Op op = {
      .kind = one_in(random, 5) ? OP_TOUCH : OP_SWEEP,
      .pattern = ONE_OF(random, PATTERN_SEQUENTIAL, PATTERN_CHASE, PATTERN_CHASE, PATTERN_RANDOM),
      .write = one_in(random, 4),
      .amount = 1 << ONE_OF(random, 2, 4, 6, 8, 10, 12, 13, 14),
  };
  if (one_in(random, 2)) op.amount = 1 + random_below(random, (uint32_t)op.amount);
  if (op.pattern == PATTERN_RANDOM) op.amount = (op.amount / RANDOM_VISITS + 1) * RANDOM_VISITS;
  return op;
}

#define assert_same_array(a, b, field, count)                                                      \
  assert_true(memcmp((a)->field, (b)->field, (count) * sizeof *(a)->field) == 0)

static void assert_same_cache(const Cache *a, const Cache *b) {
  size_t slots = cache_slots_of(a->shape);
  assert_same_array(a, b, keys, slots);
  assert_same_array(a, b, states, slots);
  assert_same_array(a, b, marks, 2 * slots);
  if (a->tree) assert_same_array(a, b, tree, slots);
  assert_int_equal(a->random, b->random);
}

static void assert_same_core(Memory *fast, Memory *plain, int core) {
  const CoreMemory *a = &fast->cores[core], *b = &plain->cores[core];
  uint64_t *a_counters[MAX_COUNTERS], *b_counters[MAX_COUNTERS];
  memory_counters(fast, core, a_counters);
  for (int i = 0; i < memory_counters(plain, core, b_counters); i++)
    assert_int_equal(*a_counters[i], *b_counters[i]);
  assert_int_equal(a->next_line, b->next_line);
  assert_int_equal(a->tlb.filled, b->tlb.filled);
  for (int level = 0; level < a->tlb.levels; level++) {
    assert_same_cache(&a->tlb.caches[level], &b->tlb.caches[level]);
    assert_same_array(a, b, tlb.owners[level], cache_slots_of(a->tlb.caches[level].shape));
  }
  for (int level = 0; level < a->hierarchy.levels; level++)
    assert_same_cache(a->hierarchy.caches[level], b->hierarchy.caches[level]);
}

static void assert_same_memory(Memory *fast, Memory *plain) {
  for (int core = 0; core < fast->core_count; core++) assert_same_core(fast, plain, core);
  assert_same_array(fast, plain, snoop_filter.by_space, SPACES);
  assert_same_array(fast, plain, snoop_filter.by_page, fast->snoop_filter.page_mask + 1);
}

static Stretch advance_singly(Memory *memory, Context context, const Pass *pass, int64_t from,
                              int64_t to, Time time_allowed) {
  Spent sum = {0};
  for (;;) {
    int64_t position = from + sum.accesses;
    Stretch one = pass_advance(memory, context, pass, position, position + 1, forever);
    sum.accesses += one.spent.accesses;
    sum.walks += one.spent.walks;
    sum.tlb_time += one.spent.tlb_time;
    sum.cache_time += one.spent.cache_time;
    one.spent = sum;
    if (position + 1 == to || sum.tlb_time + sum.cache_time >= time_allowed) return one;
  }
}

static void assert_same_stretch(Stretch a, Stretch b) {
  assert_memory_equal(&a.spent, &b.spent, sizeof a.spent);
  assert_int_equal(a.last_virtual_line, b.last_virtual_line);
  assert_int_equal(a.last.translation.slot, b.last.translation.slot);
  assert_int_equal(a.last.translation.evicted, b.last.translation.evicted);
  assert_int_equal(a.last.source.level, b.last.source.level);
}

/* One of a few programs makes a pass, or most of one, perhaps in several stretches. */
static void make_pass(Memory *fast, Memory *plain, const Op *op, uint64_t *random) {
  SpaceId space = (SpaceId)ONE_OF(random, 0, 1, 1, 1, 2);
  Context context = {(int)random_below(random, (uint32_t)fast->core_count), space, space};
  Pass pass = {.op = op, .first_page = ONE_OF(random, 0, 0, 0, 37), .seed = 5};
  if (one_in(random, 6))
    assert_int_equal(tlb_flush_tag(&fast->cores[context.core].tlb, space),
                     tlb_flush_tag(&plain->cores[context.core].tlb, space));
  memory_catch_up(fast, context.core, space);
  memory_catch_up(plain, context.core, space);

  int64_t position = one_in(random, 4) ? random_below(random, (uint32_t)op->amount) : 0;
  while (position < op->amount) {
    Time allowed = one_in(random, 2) ? forever : 1 + random_below(random, 4000) * op->amount;
    Stretch stretch = pass_advance(fast, context, &pass, position, op->amount, allowed);
    assert_same_stretch(stretch,
                        advance_singly(plain, context, &pass, position, op->amount, allowed));
    assert_same_memory(fast, plain);
    position += stretch.spent.accesses;
  }
}

TEST(runs_leave_the_same_state_counts_and_times_as_single_accesses) {
  const char *seeds = getenv("SEEDS");
  for (uint64_t seed = 0; seed < (seeds ? strtoull(seeds, NULL, 10) : 200); seed++) {
    uint64_t random = seed;
    Arena arena = {0};
    Machine machine = random_machine(&random);
    int cores = (int)ONE_OF(&random, 1, 1, 3);
    Memory fast, plain;
    memory_init(&fast, &machine, cores, SPACES, seed, &arena);
    memory_init(&plain, &machine, cores, SPACES, seed, &arena);
    Op ops[3];
    for (size_t i = 0; i < COUNT(ops); i++) ops[i] = random_op(&random);
    for (int pass = 0; pass < 10; pass++)
      make_pass(&fast, &plain, &ops[random_below(&random, COUNT(ops))], &random);
    arena_free(&arena);
  }
}

/* The other copy's filter is made to name every core for every page. */
TEST(the_snoop_filter_changes_no_result) {
  uint64_t transfers = 0;
  for (uint64_t seed = 0; seed < 40; seed++) {
    uint64_t random = seed;
    Arena arena = {0};
    Machine machine = random_machine(&random);
    enum { CORES = 3 };
    Memory filtered, unfiltered;
    memory_init(&filtered, &machine, CORES, SPACES, seed, &arena);
    memory_init(&unfiltered, &machine, CORES, SPACES, seed, &arena);
    CoreSet all = core_set_of(CORES) - 1;
    for (int i = 0; i < SPACES; i++) unfiltered.snoop_filter.by_space[i] = all;
    for (int i = 0; i < SNOOP_FILTER_ENTRIES; i++) unfiltered.snoop_filter.by_page[i] = all;
    for (int i = 0; i < 3000; i++) {
      int core = (int)random_below(&random, CORES);
      SpaceId space = (SpaceId)random_below(&random, SPACES);
      uint64_t line = random_below(&random, 4U << random_below(&random, 12));
      bool write = one_in(&random, 3);
      LineSource a = memory_fetch(&filtered, core, space, line, false, write);
      LineSource b = memory_fetch(&unfiltered, core, space, line, false, write);
      assert_int_equal(a.transfer, b.transfer);
      if (a.transfer != NO_TRANSFER) transfers++;
    }
    for (int core = 0; core < CORES; core++) assert_same_core(&filtered, &unfiltered, core);
    arena_free(&arena);
  }
  assert_true(transfers > 1000);
}

/* A flood relies on this. */
TEST(a_chase_visits_every_line_once) {
  for (uint32_t lines = 1; lines <= 1100; lines++) {
    bool *visited = allocate(lines, sizeof *visited);
    for (uint32_t position = 0; position < lines; position++) {
      uint32_t line = chased_line(position, lines);
      assert_true(line < lines && !visited[line]);
      visited[line] = true;
    }
    free(visited);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(runs_leave_the_same_state_counts_and_times_as_single_accesses),
      cmocka_unit_test(the_snoop_filter_changes_no_result),
      cmocka_unit_test(a_chase_visits_every_line_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
