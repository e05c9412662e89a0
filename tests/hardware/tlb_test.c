/* The plain TLB, on cases small enough to work by hand. */
#include "tests/support/test.h"

#include "core/hardware/tlb.h"

enum { WALK = 2, A = 1, B = 2 };

static Tlb two_levels(Arena *arena) {
  Machine machine = {.tlb_levels = 2, .tlbs = {{1, 2, POLICY_LRU}, {2, 2, POLICY_LRU}}};
  Tlb tlb;
  tlb_init(&tlb, &machine, 0, arena);
  return tlb;
}

static Translation translate(Tlb *tlb, Tag tag, VirtualPage page, SpaceId table) {
  Translation translation;
  tlb_translate(tlb, tag, page, table, &translation);
  return translation;
}

TEST(the_second_level_keeps_what_the_first_evicts) {
  Arena arena = {0};
  Tlb tlb = two_levels(&arena);
  assert_int_equal(translate(&tlb, A, 0, A).evicted, NO_OWNER);
  assert_int_equal(translate(&tlb, A, 1, A).level, WALK);
  assert_int_equal(translate(&tlb, A, 0, A).level, L1);
  Translation third = translate(&tlb, B, 2, B);
  assert_int_equal(third.slot, 1);
  assert_int_equal(third.evicted, A);
  assert_int_equal(translate(&tlb, A, 1, A).level, L2);
  arena_free(&arena);
}

TEST(without_a_flush_one_tag_gives_another_spaces_frame) {
  Arena arena = {0};
  Tlb tlb = two_levels(&arena);
  translate(&tlb, 0, 7, A);
  assert_int_equal(translate(&tlb, 0, 7, B).owner, A);
  assert_int_equal(tlb_flush_tag(&tlb, 0), 1);
  assert_int_equal(translate(&tlb, 0, 7, B).owner, B);
  arena_free(&arena);
}

TEST(global_entries_survive_all_but_a_full_flush) {
  Arena arena = {0};
  Tlb tlb = two_levels(&arena);
  translate(&tlb, GLOBAL_TAG, 0, 0);
  translate(&tlb, A, 1, A);
  assert_int_equal(tlb_flush_tag(&tlb, A), 1);
  assert_true(tlb.filled);
  assert_int_equal(translate(&tlb, GLOBAL_TAG, 0, 0).level, L1);
  assert_int_equal(translate(&tlb, A, 1, A).level, WALK);
  assert_int_equal(tlb_flush_all(&tlb), 2);
  assert_false(tlb.filled);
  assert_int_equal(translate(&tlb, GLOBAL_TAG, 0, 0).level, WALK);
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_second_level_keeps_what_the_first_evicts),
      cmocka_unit_test(without_a_flush_one_tag_gives_another_spaces_frame),
      cmocka_unit_test(global_entries_survive_all_but_a_full_flush),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
