/* The memory fit's result as a Machine. tests/analysis/fit_test.c tests how well it fits. */
#include "tests/support/test.h"

#include "core/analysis/memory_fit.h"
#include "core/formats/machine_file.h"

typedef struct {
  Results results;
  MemoryFit fit;
  Machine machine;
} Fitted;

/* Chased reads of 4 to 16 KiB, which all hit L1 and take 1.25 ns per 128-byte line. */
static void fit_small_passes(Fitted *fitted) {
  Text file = {0};
  text_add(&file, "{\"format\": \"switchlab-results\", \"version\": 1, \"machine\": {"
                  "\"line_bytes\": 128, \"page_bytes\": 16384, \"caches\": ["
                  "{\"size_bytes\": 131072}, {\"size_bytes\": 4194304, \"shared_by\": 4}]},"
                  "\"measurements\": [");
  for (int bytes = 4 * KIB; bytes <= 16 * KIB; bytes *= 2)
    text_add(&file,
             "%s{\"experiment\": \"solo\", \"samples_ns\": [%g], \"params\": "
             "{\"bytes\": %d, \"pattern\": \"chase\", \"access\": \"read\"}}",
             bytes > 4 * KIB ? "," : "", 1.25 * bytes / 128, bytes);
  text_add(&file, "]}");

  Error error;
  assert_true(results_read(file.data, file.length, &fitted->results, &error));
  free(file.data);
  fitted->machine = machine_textbook();

  memory_fit_init(&fitted->fit, &fitted->results, &(Rig){.machine = fitted->machine});
  int64_t budget = 0;
  while (!memory_fit_step(&fitted->fit, &budget)) continue;
  memory_fit_write(&fitted->fit, &fitted->machine);
}

static void release(Fitted *fitted) {
  memory_fit_free(&fitted->fit);
  results_free(&fitted->results);
}

TEST(the_machine_takes_the_files_shape_and_keeps_its_other_costs) {
  Fitted fitted;
  fit_small_passes(&fitted);
  const Machine *machine = &fitted.machine;
  assert_int_equal(1 << machine->line_shift, 128);
  assert_int_equal(1 << machine->page_shift, 16 * KIB);
  assert_int_equal(machine->levels, 2);
  assert_int_equal(machine->private_levels, 1);
  assert_int_equal(shape_entries(machine->caches[0].shape) * 128, 128 * KIB);
  assert_int_equal(shape_entries(machine->caches[1].shape) * 128, 4 * MIB);
  assert_int_equal(machine->caches[0].cost.by[false][false], 1250);
  assert_int_equal(machine->caches[0].cost.by[false][true], 1250); /* A write, as its read. */
  assert_int_equal(machine->memory.by[false][false], 1250 + 79 * NS);
  assert_int_equal(machine->walk, 25 * NS);
  assert_int_equal(machine->costs[COST_TRAP], 35 * NS);
  release(&fitted);
}

TEST(only_what_the_rows_reach_counts_as_fitted) {
  Fitted fitted;
  fit_small_passes(&fitted);
  MemoryEvidence evidence = memory_fit_evidence(&fitted.fit);
  assert_true(evidence.caches[0].latency);
  assert_false(evidence.caches[0].stream);
  assert_false(evidence.caches[0].capacity);
  assert_false(evidence.caches[1].latency);
  assert_false(evidence.memory.latency);
  assert_false(evidence.walk);
  release(&fitted);
}

TEST(a_setup_has_rows_only_in_its_own_kind_of_pass) {
  Fitted fitted;
  fit_small_passes(&fitted);
  Setup ring = {.experiment = EXPERIMENT_RING, .tasks = 2, .bytes = MIB};
  assert_true(memory_fit_has_rows_for(&fitted.fit, ring));
  ring.access = PARAM_WRITE;
  assert_false(memory_fit_has_rows_for(&fitted.fit, ring));
  Setup tlb_ring = {.experiment = EXPERIMENT_TLB_RING, .tasks = 2, .pages = 64};
  assert_false(memory_fit_has_rows_for(&fitted.fit, tlb_ring));
  release(&fitted);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_machine_takes_the_files_shape_and_keeps_its_other_costs),
      cmocka_unit_test(only_what_the_rows_reach_counts_as_fitted),
      cmocka_unit_test(a_setup_has_rows_only_in_its_own_kind_of_pass),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
