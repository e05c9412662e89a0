/* Reading a task's program. */
#include "core/formats/program_text.h"
#include "tests/support/test.h"

static const Machine machine = {.line_shift = 6, .page_shift = 12};

typedef struct {
  Symbols symbols;
  Program program;
  Error error;
  bool ok;
} Reading;

static Reading read_text(const char *text) {
  Reading reading = {0};
  ProgramContext context = {&machine, 2, &reading.symbols};
  reading.ok = program_read(text, context, &reading.program, &reading.error);
  return reading;
}

static void release(Reading reading) {
  free(reading.program.ops);
  symbols_free(&reading.symbols);
}

/* Each operation as "name:amount", with "*passes" if it has several. */
static void gives(const char *text, const char *expected) {
  Reading reading = read_text(text);
  if (!reading.ok) fail_because("%s", reading.error.message);
  Text listing = {0};
  text_add(&listing, "%s", "");
  for (const Op *op = reading.program.ops; op->kind != OP_EXIT; op++) {
    text_add(&listing, "%s%s:%lld", listing.length ? " " : "",
             op->kind == OP_AGAIN ? "again" : op_names[op->kind], (long long)op->amount);
    if (op->passes > 1) text_add(&listing, "*%lld", (long long)op->passes);
  }
  assert_string_equal(listing.data, expected);
  free(listing.data);
  release(reading);
}

static void refuses(const char *text, const char *why) {
  Reading reading = read_text(text);
  assert_false(reading.ok);
  assert_contains(reading.error.message, why);
  release(reading);
}

TEST(separators_letter_case_and_blank_lines_make_no_difference) {
  gives("load -5, square, add", "load:-5 square:0 add:0");
  gives("\r\n LOAD\t-5 ;Square\r\n\r\nadd,,", "load:-5 square:0 add:0");
  gives("load\u00a05,\u00a0add", "load:5 add:0");
  gives("compute\u202f1\u202fus,\u2009add", "compute:1000000 add:0");
  gives("", "");
}

TEST(times_become_picoseconds_and_sizes_lines) {
  gives("compute 1.5us, sleep 2 ms random, compute 7",
        "compute:1500000 sleep:2000000000 compute:7000");
  gives("sweep 4KiB, sweep 4 K chase write shared, sweep 4096 random",
        "sweep:64 sweep:64 sweep:256");
}

TEST(a_repeat_of_one_sweep_becomes_its_passes_and_an_empty_one_goes) {
  gives("repeat 3 (yield, repeat 2 (add))", "repeat:3 yield:0 repeat:2 add:0 again:2 again:3");
  gives("repeat 9 (sweep 64)", "sweep:1*9");
  gives("repeat 0 (yield), repeat 5 (), add", "add:0");
}

TEST(a_name_is_one_pipe_in_any_letter_case) {
  Reading reading = read_text("write Data 3, read other, read data");
  const Op *ops = reading.program.ops;
  assert_int_equal(ops[0].target, ops[2].target);
  assert_int_not_equal(ops[0].target, ops[1].target);
  assert_int_equal(ops[0].amount, 3);
  assert_int_equal(ops[2].amount, 1);
  release(reading);
}

TEST(mistakes_are_named) {
  refuses("lode 5", "\"lode\" is not an operation: use load, square");
  refuses("load", "load: needs a number");
  refuses("load 1.5", "not a whole number");
  refuses("load 5 square", "is a comma missing?");
  refuses("compute 4KiB", "compute: needs a time");
  refuses("compute 1,5 ms", "\"1,5 ms\" has a decimal comma: write 1.5 ms");
  refuses("repeat 1,000 (add)", "write 1000");
  refuses("sweep 1025MiB", "to 1 GiB, not 1.001 GiB");
  refuses("sweep 8", "must be from 64 B");
  refuses("sweep 1K sideways", "use sequential, chase, random");
  refuses("migrate 2", "must be from 0 to 1");
  refuses("read", "needs a name");
  refuses("lock x, read x", "both a lock and a pipe");
  refuses("trace gcc", "has no \"gcc\"");
  refuses("repeat 2 add", "did not expect \"add\"");
  refuses("repeat 2, add", "in (brackets)");
  refuses("forever (add", "never closed");
  refuses("add)", "a ) has no (");
  refuses("forever(forever(forever(forever(forever(forever(forever(add)))))))", "more than 6 deep");
}

static void check_round_trip(const char *text) {
  Reading first = read_text(text);
  Text written = {0};
  program_write(&first.program, (ProgramContext){&machine, 2, &first.symbols}, &written);
  Reading second = read_text(written.data);
  if (!second.ok) fail_because("%s: %s", written.data, second.error.message);
  assert_int_equal(second.program.count, first.program.count);
  for (size_t pc = 0; pc < first.program.count; pc++)
    assert_true(op_equal(&first.program.ops[pc], &second.program.ops[pc]));
  free(written.data);
  release(first);
  release(second);
}

TEST(a_written_program_reads_back_the_same) {
  check_round_trip("load -5, square, add, mul, branch 3, migrate 0, flush, syscall, exit, yield");
  check_round_trip("compute 1.234ns, compute 0, sleep 2ms random, start, stop, reply, reply 3");
  check_round_trip("forever (repeat 2 (repeat 9 (sweep 4K random write shared)), touch 3 chase)");
  check_round_trip(
      "repeat 4 (lock m, write a 2, read a, unlock m), signal b, wait b 7, broadcast b");
}

TEST(a_program_has_a_limit) {
  Text text = {0};
  for (int i = 0; i <= MAX_PROGRAM_OPS; i++) text_add(&text, "add,");
  refuses(text.data, "more than 1000 operations");
  free(text.data);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(separators_letter_case_and_blank_lines_make_no_difference),
      cmocka_unit_test(times_become_picoseconds_and_sizes_lines),
      cmocka_unit_test(a_repeat_of_one_sweep_becomes_its_passes_and_an_empty_one_goes),
      cmocka_unit_test(a_name_is_one_pipe_in_any_letter_case),
      cmocka_unit_test(mistakes_are_named),
      cmocka_unit_test(a_written_program_reads_back_the_same),
      cmocka_unit_test(a_program_has_a_limit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
