#include "tests/support/test.h"

#include "core/formats/trace.h"
#include "core/util/text.h"
#include <inttypes.h>

static void describe(void *context, const TraceAccess *accesses, size_t count) {
  for (const TraceAccess *access = accesses; access < accesses + count; access++)
    text_add(context, "%c%" PRIx64 "+%" PRIu32 " ", access->write ? 'W' : 'R', access->address,
             access->size_bytes);
}

/* The accesses, or else the error. The caller frees it. */
static char *read_in_pieces(const char *text, size_t length, size_t piece) {
  Text result = {0};
  Error error;
  TraceReader reader = {.sink = describe, .context = &result};
  bool ok = true;
  for (size_t at = 0; ok && at < length; at += piece)
    ok = trace_feed(&reader, text + at, MIN(piece, length - at), &error);
  if (!ok || !trace_finish(&reader, &error)) {
    result.length = 0;
    text_add(&result, "error: %s", error.message);
  }
  return text_take(&result);
}

static void assert_bytes_read(const char *text, size_t length, const char *expected) {
  const size_t pieces[] = {1, 2, 3, 7, 4096, length + 1};
  for (size_t i = 0; i < COUNT(pieces); i++) {
    char *result = read_in_pieces(text, length, pieces[i]);
    if (strncmp(expected, "error", 5) == 0)
      assert_contains(result, expected);
    else
      assert_string_equal(result, expected);
    free(result);
  }
}

static void assert_reads(const char *text, const char *expected) {
  assert_bytes_read(text, strlen(text), expected);
}

TEST(lackey_keeps_data_accesses_and_a_modify_is_a_load_then_a_store) {
  assert_reads("==12== Lackey\nSB 0400\nI  0400,3\n L 1ffefffd78,16\n--12-- warning\n S 0a,1\n M "
               "20,4\n==12== \n",
               "R1ffefffd78+16 Wa+1 R20+4 W20+4 ");
}

TEST(din_has_hexadecimal_sizes_comments_and_a_miscellaneous_read) {
  assert_reads("r 10 10 a comment\ni 400 4\nW\t0XfF\t0x20\nm ffffffffffffffff 1",
               "R10+16 Wff+32 Rffffffffffffffff+1 ");
}

TEST(a_file_as_people_save_it_reads_like_the_clean_one) {
  const char *const variants[] = {
      " L 10,8\r\n S 2a,4\r\n",
      " L 10,8\r S 2a,4\r",
      "\xef\xbb\xbf L 10,8\n S 2a,4",
      "\n\nl 10,8  \n \t \ns 0x2A, 4 # the store\n\n",
      "$ valgrind --tool=lackey ./a.out\nI traced this\n```\n L 10,8\n S 2a,4\n```\nme@host:~$ ",
  };
  for (size_t i = 0; i < COUNT(variants); i++) assert_reads(variants[i], "R10+8 W2a+4 ");
}

TEST(bad_text_is_refused_with_its_line) {
  const char *const cases[][2] = {
      {"", "error: the trace has no loads or stores"},
      {"==1== Lackey\nI  400,3\n", "error: the trace has no loads or stores"},
      {"hello\n", "error: line 1: \"hello\" is neither"},
      {"r 1g 8\nr 10 8\n", "error: line 1: \"r 1g 8\" is neither"},
      {"r 10 8\r\n\r\nhello\r\nr 10 8\r\n", "error: line 3: \"hello\" is neither"},
      {" L 10,8\n L 04a", "error: line 2: \"L 04a\" is neither"},
      {" L 10,8\n L 20,8 apples\n", "error: line 2"},
      {" L 10,8\nok L 20,8\n", "error: line 2"},
      {" L 10,8\nr 10 8\n", "error: line 2: \"r 10 8\" is not in the format"},
      {"L 10 16\n", "error: line 1"},
      {"r 10,16\n", "error: line 1"},
      {"r 10 0\n", "error: line 1: \"r 10 0\" must have a size"},
      {" S 10,4097\n", "error: line 1: \"S 10,4097\" must have a size"},
      {"r 10000000000000000 1\n", "error: line 1"},
      {"r ffffffffffffffff 2\n", "error: line 1: \"r ffffffffffffffff 2\" runs past"},
      {"0 4a2c0\n", "error: line 1: \"0 4a2c0\" looks like traditional din"},
      {"r 10 8\nv 0 0\n", "error: line 2: \"v 0 0\" is a copy-back or an invalidation"},
  };
  for (size_t i = 0; i < COUNT(cases); i++) assert_reads(cases[i][0], cases[i][1]);
  assert_bytes_read("r\0 \0001\0", 6, "error: line 1 is not plain text");
}

TEST(the_traced_programs_lines_are_passed_over_and_counted) {
  const char *const lines[] = {"hello", "7", "1 2 3", "I think, therefore", "a 1", "20240101,5"};
  enum { ROUNDS = 50 };
  Text text = {0};
  text_add(&text, "==1== Lackey\n L 10,8\n\n");
  for (size_t i = 0; i < ROUNDS * COUNT(lines); i++)
    text_add(&text, "%s\n", lines[i % COUNT(lines)]);
  text_add(&text, " S 2a,4\n");
  assert_reads(text.data, "R10+8 W2a+4 ");

  ParsedTrace trace;
  Error error;
  assert_true(trace_parse(text.data, text.length, &trace, &error));
  assert_int_equal(trace.passed_over, ROUNDS * COUNT(lines));
  free(trace.accesses);
  free(text.data);
}

TEST(a_record_that_output_ran_into_is_recovered) {
  assert_reads("Name? L 0400a2c0,8\n42I  04001000,3\n--- S 1ffefffd78,16\nI say M 00000020,4\n"
               "# L 0400ffff,8\n",
               "R400a2c0+8 W1ffefffd78+16 R20+4 W20+4 ");
}

TEST(a_damaged_record_among_the_programs_lines_is_refused) {
  const char *const lines[] = {
      " L 0400a2",
      " L 0400a2c0,",
      " S ffff,",
      " L",
      " L 04g0a2c0,8",
      " X 0400a2c0,8",
      " L0400a2c0,8",
      " L 0400a2c0,8hello",
      " L 0400 S 0400a2c0,8",
      "hello L 0400a2c0,8 there",
      "hello L 0400a2c0,8 S 0400a2c0,8",
      "helloL 0400a2c0,8",
      "hello L 0400a2c0,0",
  };
  for (size_t i = 0; i < COUNT(lines); i++) {
    Text text = {0};
    text_add(&text, " L 10,8\nhello\n%s\n L 10,8\n", lines[i]);
    assert_reads(text.data, "error: line 3: ");
    free(text.data);
  }
}

TEST(a_line_may_reach_the_limit_but_not_pass_it) {
  for (int extra = 0; extra < 2; extra++) {
    Text text = {0};
    text_add(&text, "r 1 1\nr 2 2 %*s\nr 3 3", TRACE_MAX_LINE_BYTES - 6 + extra, "comment");
    assert_reads(text.data,
                 extra ? "error: line 2 is longer than the limit of 64 KiB" : "R1+1 R2+2 R3+3 ");
    free(text.data);
  }
}

TEST(a_whole_text_keeps_every_access_in_order) {
  Text text = {0};
  for (int i = 0; i < 3 * TRACE_BATCH; i++) text_add(&text, " M %x,8\n", i);
  ParsedTrace trace;
  Error error;
  assert_true(trace_parse(text.data, text.length, &trace, &error));
  assert_int_equal(trace.count, 6 * TRACE_BATCH);
  for (size_t i = 0; i < trace.count; i++)
    assert_true(trace.accesses[i].address == i / 2 && trace.accesses[i].write == i % 2);
  free(trace.accesses);
  free(text.data);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(lackey_keeps_data_accesses_and_a_modify_is_a_load_then_a_store),
      cmocka_unit_test(din_has_hexadecimal_sizes_comments_and_a_miscellaneous_read),
      cmocka_unit_test(a_file_as_people_save_it_reads_like_the_clean_one),
      cmocka_unit_test(bad_text_is_refused_with_its_line),
      cmocka_unit_test(the_traced_programs_lines_are_passed_over_and_counted),
      cmocka_unit_test(a_record_that_output_ran_into_is_recovered),
      cmocka_unit_test(a_damaged_record_among_the_programs_lines_is_refused),
      cmocka_unit_test(a_line_may_reach_the_limit_but_not_pass_it),
      cmocka_unit_test(a_whole_text_keeps_every_access_in_order),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
