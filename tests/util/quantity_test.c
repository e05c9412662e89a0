#include "tests/support/test.h"

#include "core/util/text.h"
#include <math.h>
#include <stdio.h>

static const Range any_time = {.min = 0, .max = 3.6e12, .unit = UNIT_NS};
static const Range any_size = {.min = 64, .max = 1024.0 * MIB, .unit = UNIT_BYTES};
static const Range any_count = {.min = -1e15, .max = 1e15};

static void reads(const char *text, Range range, double expected) {
  double value;
  Error error;
  if (!quantity_parse(text, range, &value, &error)) fail_because("%s: %s", text, error.message);
  if (value != expected) fail_because("%s is %g, not %g", text, value, expected);
}

static void refuses(const char *text, Range range, const char *message) {
  double value;
  Error error;
  assert_false(quantity_parse(text, range, &value, &error));
  assert_string_equal(error.message, message);
}

TEST(any_kind_of_space_may_stand_before_within_and_after) {
  for (const char *const *space = WORDS(" ", "\u00a0", "\u202f", "\u2009", "\u2007", " \u00a0 ");
       *space; space++) {
    char text[64];
    snprintf(text, sizeof text, "%s1.5%sms%s", *space, *space, *space);
    reads(text, any_time, 1.5e6);
    snprintf(text, sizeof text, "%s12%s", *space, *space);
    reads(text, any_count, 12);
  }
}

TEST(a_quantity_in_a_longer_text_ends_after_its_no_break_spaces) {
  double value;
  Unit unit;
  assert_string_equal(read_quantity("32\u00a0K\u00a0:8", &value, &unit), ":8");
  assert_string_equal(read_quantity("32K chase", &value, &unit), " chase");
  assert_string_equal(read_quantity("2 shared", &value, &unit), " shared");
  assert_int_equal(unit, UNIT_NONE);
}

TEST(a_decimal_comma_is_named) {
  refuses("1,5 ms", any_time, "\"1,5 ms\" has a decimal comma: write 1.5 ms");
  refuses("0,125s", any_time, "\"0,125s\" has a decimal comma: write 0.125s");
  refuses("-1234,567", any_count, "\"-1234,567\" has a decimal comma: write -1234.567");
}

TEST(a_thousands_separator_is_named) {
  refuses("1,000,000", any_count, "\"1,000,000\" has a thousands separator: write 1000000");
  refuses("1.000.000", any_count, "\"1.000.000\" has a thousands separator: write 1000000");
  refuses("1,000.125 us", any_time,
          "\"1,000.125 us\" has a thousands separator: write 1000.125 us");
  refuses("1.000,5 us", any_time, "\"1.000,5 us\" has a thousands separator: write 1000.5 us");
  refuses("16\u202f384", any_size, "\"16\u202f384\" has a thousands separator: write 16384");
  refuses("16 384 B", any_size, "\"16 384 B\" has a thousands separator: write 16384 B");
  refuses("16'384", any_size, "\"16'384\" has a thousands separator: write 16384");
}

TEST(a_comma_that_could_be_either_gets_both_readings) {
  refuses("1,500 ms", any_time,
          "\"1,500 ms\" has a thousands separator or a decimal comma: write 1500 ms or 1.5 ms");
}

TEST(a_point_is_decimal_and_a_comma_before_a_word_is_no_part_of_the_number) {
  reads("1.000", any_count, 1);
  Error error;
  for (const char *const *text = WORDS("1, yield", "1,yield", "1ms,5", "1.500, 2", "", "-"); *text;
       text++)
    assert_true(quantity_check_separators(*text, &error));
}

TEST(a_value_just_past_a_limit_gets_the_digits_that_show_it) {
  refuses("1025MiB", any_size, "must be from 64 B to 1 GiB, not 1.001 GiB");
  refuses("63.99", any_size, "must be from 64 B to 1 GiB, not 63.99 B");
  refuses("3600.1 s", any_time, "must be from 0 ns to 3,600 s, not 3,600.1 s");
  refuses("4096.4", (Range){.min = 1, .max = 4096}, "must be from 1 to 4,096, not 4,096.4");
  refuses("2 GiB", any_size, "must be from 64 B to 1 GiB, not 2 GiB");
}

TEST(even_the_nearest_value_past_a_limit_does_not_look_like_it) {
  for (const char *const *name = unit_names; *name; name++) {
    double limit = 1e-3;
    for (int i = 0; i < 130; i++) {
      Range range = {.min = 0, .max = limit, .unit = (Unit)(name - unit_names)};
      Error error;
      assert_false(quantity_check_range(nextafter(limit, INFINITY), range, &error));
      char *given = strstr(error.message, ", not ");
      *given = '\0';
      assert_string_not_equal(strstr(error.message, " to ") + 4, given + 6);
      limit *= 1.37;
    }
  }
}

TEST(a_large_fraction_is_shown_with_its_fraction) {
  refuses("1000000.5", (Range){.max = 1e9, .whole = true}, "1000000.5 is not a whole number");
}

TEST(numbers_keep_three_digits_or_their_whole_part) {
  assert_string_equal(format_number(-0.0).text, "0");
  assert_string_equal(format_number(0.12345).text, "0.123");
  assert_string_equal(format_number(-123456.7).text, "-123,457");
  assert_string_equal(format_number(1e18).text, "1e+18");
  assert_string_equal(format_time(999.7).text, "1 µs");
  assert_string_equal(format_bytes(1.5 * MIB).text, "1.5 MiB");
  assert_string_equal(format_percent(0.001234).text, "0.123%");
}

TEST(an_unknown_word_is_answered_with_the_choices) {
  int index = 0;
  Error error;
  assert_true(choose_word(WORDS("a", "b", "c"), "B", &index, &error));
  assert_int_equal(index, 1);
  assert_false(choose_word(WORDS("a", "b", "c"), "x", &index, &error));
  assert_string_equal(error.message, "\"x\": use a, b or c");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_kind_of_space_may_stand_before_within_and_after),
      cmocka_unit_test(a_quantity_in_a_longer_text_ends_after_its_no_break_spaces),
      cmocka_unit_test(a_decimal_comma_is_named),
      cmocka_unit_test(a_thousands_separator_is_named),
      cmocka_unit_test(a_comma_that_could_be_either_gets_both_readings),
      cmocka_unit_test(a_point_is_decimal_and_a_comma_before_a_word_is_no_part_of_the_number),
      cmocka_unit_test(a_value_just_past_a_limit_gets_the_digits_that_show_it),
      cmocka_unit_test(even_the_nearest_value_past_a_limit_does_not_look_like_it),
      cmocka_unit_test(a_large_fraction_is_shown_with_its_fraction),
      cmocka_unit_test(numbers_keep_three_digits_or_their_whole_part),
      cmocka_unit_test(an_unknown_word_is_answered_with_the_choices),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
