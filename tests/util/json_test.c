#include "tests/support/test.h"

#include "core/util/json.h"

static void refuses(const char *text, const char *message) {
  Error error;
  if (json_parse(text, strlen(text), &error)) fail_because("%s was accepted", text);
  assert_contains(error.message, message);
}

static void accepts(const char *text) {
  Error error;
  cJSON *root = json_parse(text, strlen(text), &error);
  if (!root) fail_because("%s: %s", text, error.message);
  cJSON_Delete(root);
}

TEST(a_comment_is_named_wherever_it_stands) {
  refuses("{\n  // two\n  \"cores\": 2}", "line 2, column 3: JSON has no comments");
  refuses("{/* it's \"{\" */ \"a\": 2}", "line 1, column 2: JSON has no comments");
  refuses("{\"a\": 2, // two\n\"b\": 3}", "line 1, column 10: JSON has no comments");
  refuses("{\"a\": 2// two\n}", "line 1, column 8: JSON has no comments");
  refuses("{\"a\": /* two */ 2}", "line 1, column 7: JSON has no comments");
  refuses("{\"a\" /* two */: 2}", "line 1, column 6: JSON has no comments");
  refuses("{\"a\": [1, # one\n2]}", "line 1, column 11: JSON has no comments");
  refuses("/* two */ {\"a\": 2}", "line 1, column 1: JSON has no comments");
  refuses("{\"a\": 2}\n// \"a\": 3", "line 2, column 1: JSON has no comments");
}

TEST(what_stands_around_the_object_or_within_a_string_is_no_fault) {
  accepts("// A title\n{\"a\": 2}\n// The end");
  accepts("{\"a\": \"http://x /* 'y' “z” \\\" */\"}");
}

TEST(the_wrong_quotes_are_named) {
  refuses("{'a': 2}", "column 2: use double quotes (\"), not single ones");
  refuses("{\"a\": 'b'}", "column 7: use double quotes (\"), not single ones");
  refuses("{“a”: 2}", "column 2: use straight double quotes (\"), not curly ones");
  refuses("{\"µ\": “b”}", "column 7: use straight double quotes (\"), not curly ones");
}

TEST(missing_quotes_are_named) {
  refuses("{a: 2}", "column 2: a key needs double quotes");
  refuses("{\"a\": 2, cores : 2}", "column 10: a key needs double quotes");
  refuses("{\"a\": eevdf}", "column 7: text needs double quotes");
  refuses("{\"a\": 4ms}", "column 7: a number with a unit needs double quotes");
  refuses("{\"a\": [4 ms]}", "column 8: a number with a unit needs double quotes");
}

TEST(missing_punctuation_is_named) {
  refuses("{\"a\": 2\n \"b\": 3}", "line 2, column 2: a comma is missing before this");
  refuses("{\"a\": [{} {}]}", "column 11: a comma is missing before this");
  refuses("{\"a\": [\"b\", \"c\" \"d\"]}", "column 17: a comma is missing before this");
  refuses("{\"a\": [], \"c\" \"d\"}", "column 15: a colon is missing before this");
}

TEST(a_comma_within_a_bare_number_is_named) {
  refuses("{\"a\": 1,5}", "column 7: \"1,5\" has a decimal comma: write 1.5");
  refuses("{\"a\": 1,000,000, \"b\": 2}", "has a thousands separator: write 1000000");
}

TEST(a_no_break_space_between_tokens_is_named) {
  refuses("{\n\u00a0\"a\": 2}", "line 2, column 1: use an ordinary space here");
}

TEST(no_cause_is_guessed_for_a_stray_quote) {
  const char *text = "{\"a\": \"say \"hi\" twice\"}";
  Error error;
  assert_null(json_parse(text, strlen(text), &error));
  assert_string_equal(error.message, "invalid JSON at line 1, column 13");
}

TEST(a_file_that_ends_anywhere_early_is_cut_short) {
  const char *text = "{\"a\": [1, -2.5, true, null], \"b\": \"4 ms\", \"c\": {\"d\": [[]]}}";
  for (size_t length = 1; length < strlen(text); length++) {
    Error error;
    assert_null(json_parse(text, length, &error));
    assert_contains(error.message, "cut short");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_comment_is_named_wherever_it_stands),
      cmocka_unit_test(what_stands_around_the_object_or_within_a_string_is_no_fault),
      cmocka_unit_test(the_wrong_quotes_are_named),
      cmocka_unit_test(missing_quotes_are_named),
      cmocka_unit_test(missing_punctuation_is_named),
      cmocka_unit_test(a_comma_within_a_bare_number_is_named),
      cmocka_unit_test(a_no_break_space_between_tokens_is_named),
      cmocka_unit_test(no_cause_is_guessed_for_a_stray_quote),
      cmocka_unit_test(a_file_that_ends_anywhere_early_is_cut_short),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
