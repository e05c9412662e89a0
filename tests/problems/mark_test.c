#include "core/problems/mark.h"
#include "tests/support/test.h"

static const AnswerKey time_key = {.value = 4.5, .unit = {"µs"}, .tolerance = 0.1};
static const AnswerKey ns_key = {.value = 730, .unit = {"ns"}};
static const AnswerKey share_key = {.value = 9.1, .unit = {"%"}, .tolerance = 0.1};
static const AnswerKey count_key = {.value = 1500, .unit = {"misses"}};
static const AnswerKey bare_key = {.value = -42};

static void assert_marks(const AnswerKey *key, const char *const *answers, Mark expected) {
  for (; *answers; answers++) {
    Text verdict = {0};
    Mark mark = mark_answer(key, *answers, &verdict);
    if (mark != expected) fail_because("\"%s\" got \"%s\"", *answers, verdict.data);
    free(verdict.data);
  }
}

static void assert_verdict(const AnswerKey *key, const char *answer, const char *expected) {
  Text verdict = {0};
  mark_answer(key, answer, &verdict);
  assert_string_equal(verdict.data, expected);
  free(verdict.data);
}

TEST(a_time_is_right_in_any_unit_and_spelling) {
  assert_marks(&time_key,
               WORDS("4.5 \u00b5s", "4.5\u03bcs", "4.5us", "4,5 US", "4500 ns", "4,500 ns",
                     "4 500 ns", "0.0045 ms", "0,0045ms", "4.5e-6 s", "4.5", " 4.5\u00a0us. ",
                     "4.5 microseconds", "4.5 usec", "4,500 us"),
               MARK_RIGHT);
  assert_marks(&time_key, WORDS("4.5 ms", "4.5 ns", "4.5 s", "45 us", "4500"), MARK_WRONG);
}

TEST(both_ends_of_the_tolerance_are_right) {
  assert_marks(&share_key, WORDS("9", "9.2", "9,1 %", "9.09%", "9.1 percent"), MARK_RIGHT);
  assert_marks(&share_key, WORDS("8.99", "9.21%", "0.091", "91"), MARK_WRONG);
}

TEST(a_count_may_have_separators_its_noun_or_another_base) {
  assert_marks(&count_key,
               WORDS("1500", "1,500", "1 500", "1'500", "1500 misses", "1500 Miss", "0x5dc",
                     "0b10111011100"),
               MARK_RIGHT);
  assert_marks(&count_key, WORDS("1499", "1.5", "15,00"), MARK_WRONG);
  assert_marks(&bare_key, WORDS("-42", "−42"), MARK_RIGHT);
}

TEST(what_is_not_an_answer_is_asked_for_again) {
  assert_marks(&time_key, WORDS("", " ", "soon", "4.5 %", "4.5 MiB", "4.5 m", "4 or 5 us", "9/2"),
               MARK_UNREAD);
  assert_marks(&count_key, WORDS("1500 hits", "1500 ms", "1.5k", "inf", "nan", "1e999"),
               MARK_UNREAD);
  assert_marks(&bare_key, WORDS("-42 ns", "-42 things"), MARK_UNREAD);
}

TEST(a_bare_number_is_not_marked_wrong_in_nanoseconds) {
  assert_marks(&ns_key, WORDS("730", "0.73 us"), MARK_RIGHT);
  assert_verdict(&ns_key, "0.73", "Give a time with its unit: ns, µs, ms or s.");
}

TEST(the_verdict_says_how_the_answer_was_understood) {
  assert_verdict(&time_key, "4,5 ms", "Not right: 4.5 ms is too high.");
  assert_verdict(&share_key, "0,091", "Not right: 0.091% is too low.");
  assert_verdict(&count_key, "1499", "Close, but not right: 1,499 is too low.");
  AnswerKey rough = {.value = 100, .tolerance = 20, .tolerance_share = 0.2};
  assert_verdict(&rough, "85", "Right, to within 20%.");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_time_is_right_in_any_unit_and_spelling),
      cmocka_unit_test(both_ends_of_the_tolerance_are_right),
      cmocka_unit_test(a_count_may_have_separators_its_noun_or_another_base),
      cmocka_unit_test(what_is_not_an_answer_is_asked_for_again),
      cmocka_unit_test(a_bare_number_is_not_marked_wrong_in_nanoseconds),
      cmocka_unit_test(the_verdict_says_how_the_answer_was_understood),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
