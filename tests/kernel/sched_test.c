/* The table of operations is all that a policy needs, and the tree finds what a search would. */
#include "tests/support/test.h"

#include "core/formats/scenario_file.h"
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

static SortedNode *first_eligible_by_search(SortedNode *nodes, int64_t most_vruntime) {
  SortedNode *best = NULL;
  for (SortedNode *node = nodes; node < nodes + NODES; node++) {
    if (!place_is_queued(node) || node->vruntime > most_vruntime) continue;
    if (!best || place_is_before(node, best)) best = node;
  }
  return best;
}

static void change_at_random(SortedQueue *queue, SortedNode *node, uint64_t *random) {
  int64_t key = random_below(random, 50);
  if (!place_is_queued(node)) {
    node->vruntime = (int64_t)random_below(random, 1000) - 500;
    node->tickets = 1 + random_below(random, 3);
    sorted_put_last(queue, node, key);
    return;
  }
  switch (random_below(random, 4)) {
  case 0: sorted_put_first(queue, node, key); break;
  case 1: sorted_change_key(queue, node, key); break;
  default: sorted_remove(queue, node);
  }
}

TEST(the_tree_finds_the_earliest_eligible_deadline) {
  SortedNode nodes[NODES] = {0};
  SortedQueue queue = {0};
  uint64_t random = 1;
  for (int change = 0; change < 20000; change++) {
    change_at_random(&queue, &nodes[random_below(&random, NODES)], &random);
    int64_t limit = (int64_t)random_below(&random, 600) - 520;
    assert_ptr_equal(sorted_first_eligible(&queue, limit), first_eligible_by_search(nodes, limit));
  }
}

TEST(every_ticket_has_one_holder_in_the_order_of_the_queue) {
  SortedNode nodes[NODES] = {0};
  SortedQueue queue = {0};
  uint64_t random = 2;
  for (int change = 0; change < 1000; change++) {
    change_at_random(&queue, &nodes[random_below(&random, NODES)], &random);
    uint32_t ticket = 0;
    for (SortedNode *node = sorted_first(&queue); node; node = sorted_next(&queue, node))
      for (uint32_t own = 0; own < node->tickets; own++, ticket++)
        assert_ptr_equal(sorted_holder_of(&queue, ticket), node);
    assert_int_equal(sorted_tickets(&queue), ticket);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_new_policy_needs_only_its_table_of_operations),
      cmocka_unit_test(the_tree_finds_the_earliest_eligible_deadline),
      cmocka_unit_test(every_ticket_has_one_holder_in_the_order_of_the_queue),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
