/* The table of operations is all that a policy needs, and EEVDF's tree finds what a search would.
 */
#include "tests/support/test.h"

#include "core/formats/scenario_file.h"
#include "core/kernel/sched/deadline_tree.h"
#include "core/sim/run.h"

/* A policy that the kernel has never heard of: the least nice task runs until it stops. */
static Task *pick_least_nice(RunQueue *rq) {
  Task *best = rq->queue->waiting.first;
  for (Task *task = best; task; task = task->next)
    if (task->spec->nice < best->spec->nice) best = task;
  return best;
}

static bool preempt_if_less_nice(RunQueue *rq, Task *woken) {
  return !task_is_idle(rq->curr) && woken->spec->nice < rq->curr->spec->nice;
}

static const SchedClass least_nice_class = {
    .name = "least-nice",
    .pick_next_task = pick_least_nice,
    .wakeup_preempt = preempt_if_less_nice,
};

TEST(a_new_policy_needs_only_its_table_of_operations) {
  cJSON *json = cJSON_Parse("{\"tasks\": [{\"nice\": -5, \"program\": \"sleep 15ms, compute 1ms\"},"
                            " {\"nice\": 3, \"program\": \"compute 10ms\"},"
                            " {\"nice\": 1, \"program\": \"compute 10ms\"}]}");
  Error error;
  Scenario *scenario = scenario_read(json, NULL, NULL, &error);
  scenario->kernel.sched_class = &least_nice_class;
  Run *run = run_new(scenario, (RunOptions){.seekable = true});
  assert_true(run_advance(run, UINT64_MAX, &error));

  char order[16] = "";
  size_t turns = 0;
  const Lane *lane = &run->timeline.cores[0];
  for (size_t i = 0; i < lane->count; i++) {
    char letter = (char)('A' + lane->spans[i].activity.task);
    if (turns == 0 || order[turns - 1] != letter) order[turns++] = letter;
  }
  assert_string_equal(order, "ACBAB");
  run_free(run);
  scenario_free(scenario);
  cJSON_Delete(json);
}

enum { NODES = 200 };

static DeadlineNode *search_all(DeadlineNode *nodes, const bool *present, VirtualTime limit) {
  DeadlineNode *best = NULL;
  for (DeadlineNode *node = nodes; node < nodes + NODES; node++) {
    if (!present[node - nodes] || node->vruntime > limit) continue;
    if (!best || node->deadline < best->deadline ||
        (node->deadline == best->deadline && node->arrival < best->arrival))
      best = node;
  }
  return best;
}

TEST(the_tree_finds_the_earliest_eligible_deadline) {
  DeadlineNode nodes[NODES];
  bool present[NODES] = {0};
  DeadlineNode *root = NULL;
  uint64_t random = 1;
  for (uint64_t change = 0; change < 20000; change++) {
    uint32_t i = random_below(&random, NODES);
    if (present[i]) {
      root = deadline_tree_remove(root, &nodes[i]);
    } else {
      nodes[i] = (DeadlineNode){.deadline = random_below(&random, 50), .arrival = change};
      nodes[i].vruntime = (VirtualTime)random_below(&random, 1000) - 500;
      root = deadline_tree_insert(root, &nodes[i]);
    }
    present[i] = !present[i];
    VirtualTime limit = (VirtualTime)random_below(&random, 600) - 520;
    assert_ptr_equal(deadline_tree_first_eligible(root, limit), search_all(nodes, present, limit));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_new_policy_needs_only_its_table_of_operations),
      cmocka_unit_test(the_tree_finds_the_earliest_eligible_deadline),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
