/* Refill's baseline is each task's own solo run, whether or not it shares one with others. */
#include "tests/support/test.h"

#include "core/formats/scenario_file.h"
#include "core/sim/run.h"
#include "core/util/random.h"
#include "tests/support/scenarios.h"

static Scenario *read_scenario(const char *text) {
  cJSON *json = cJSON_Parse(text);
  Error error;
  Scenario *scenario = scenario_read(json, NULL, NULL, &error);
  if (!scenario) fail_because("%s", error.message);
  cJSON_Delete(json);
  return scenario;
}

static Run *finished(const Scenario *scenario) {
  Run *run = run_new(scenario, (RunOptions){0});
  Error error;
  while (!run->done)
    if (!run_advance(run, UINT64_MAX, &error)) fail_because("%s", error.message);
  return run;
}

/* With no other solo run to share, the task gets one on its own pages. */
static Baselines made_for(const Run *run, int task) {
  Baselines baselines = {0};
  Error error;
  uint64_t work = 0;
  assert_true(baselines_plan(&baselines, run->scenario, 0, &error));
  while (baselines.by_task[task].pending)
    assert_true(
        baselines_advance(&baselines, run->scenario, &run->sim->memory, task, &work, &error));
  return baselines;
}

static void assert_has_own_baselines(const Run *run, int task) {
  const Program *program = &run->scenario->workload.tasks[task].program;
  Baselines own = made_for(run, task);
  for (size_t pc = 0; pc < program->count; pc++) {
    if (!op_uses_memory(&program->ops[pc])) continue;
    const Baseline *expected = &own.by_task[task].by_op[pc];
    const Baseline *actual = &run->baselines.by_task[task].by_op[pc];
    size_t marks = (size_t)(program->ops[pc].amount / expected->stride) + 2;
    assert_memory_equal(actual->marks, expected->marks, marks * sizeof *expected->marks);
  }
  baselines_free(&own);
}

/* The kernel's data about a task lies elsewhere for each, and is no part of the task's pages. */
TEST(a_shared_solo_run_is_the_one_that_each_task_would_make) {
  size_t shared = 0;
  for (uint64_t seed = 0; seed < 100; seed++) {
    char *text = random_scenario_text(seed, true);
    Scenario *scenario = read_scenario(text);
    scenario->machine.task_lines = 0;
    Run *run = finished(scenario);
    for (int task = 0; task < (int)scenario->workload.task_count; task++) {
      if (!run->baselines.by_task[task].by_op) continue;
      assert_has_own_baselines(run, task);
      shared++;
    }
    shared -= run->baselines.count;
    run_free(run);
    scenario_free(scenario);
    free(text);
  }
  assert_true(shared > 20);
}

static size_t solo_runs(const char *fields) {
  Text text = {0};
  text_add(&text, "{\"format\": \"switchlab-scenario\", \"version\": 1, %s}", fields);
  Scenario *scenario = read_scenario(text.data);
  Run *run = finished(scenario);
  size_t count = run->baselines.count;
  run_free(run);
  scenario_free(scenario);
  free(text.data);
  return count;
}

TEST(tasks_whose_pages_crowd_no_set_share_one_solo_run) {
  assert_int_equal(solo_runs("\"tasks\": [{\"count\": 200, \"program\": \"sweep 64KiB\"}]"), 1);
  assert_int_equal(solo_runs("\"tasks\": [{\"count\": 200, \"program\": \"touch 300\"}]"), 1);
}

TEST(threads_that_use_only_shared_memory_share_one_solo_run) {
  assert_int_equal(solo_runs("\"tasks\": [{\"count\": 5, \"process\": \"p\","
                             "\"program\": \"sweep 1MiB shared\"}]"),
                   1);
}

TEST(only_a_task_that_gets_a_core_is_run_solo) {
  assert_int_equal(
      solo_runs("\"duration\": \"250 us\", \"kernel\": {\"slice\": \"100 us\"},"
                "\"tasks\": [{\"count\": 5000, \"program\": \"forever (sweep 1MiB)\"}]"),
      3);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_shared_solo_run_is_the_one_that_each_task_would_make),
      cmocka_unit_test(tasks_whose_pages_crowd_no_set_share_one_solo_run),
      cmocka_unit_test(threads_that_use_only_shared_memory_share_one_solo_run),
      cmocka_unit_test(only_a_task_that_gets_a_core_is_run_solo),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
