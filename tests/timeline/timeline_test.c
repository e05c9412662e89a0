/* A timeline by itself, filled in by hand. */
#include "core/timeline/timeline.h"
#include "tests/support/test.h"

static Activity working(int task) {
  return (Activity){.task = task, .cause = CAUSE_USEFUL, .call = NO_CALL};
}

static int task_at(const Timeline *timeline, Time time) {
  const Lane *lane = &timeline->cores[0];
  return lane->spans[lane_span_at(lane, time)].activity.task;
}

TEST(like_spans_join_and_empty_ones_go) {
  Timeline timeline = timeline_new(1, 3, 0, TIMELINE_MAX_SPANS);
  timeline_mark_core(&timeline, 0, 0, working(0));
  timeline_mark_core(&timeline, 0, 10, working(0));
  timeline_mark_core(&timeline, 0, 20, working(1));
  timeline_mark_core(&timeline, 0, 20, working(0));
  timeline_mark_core(&timeline, 0, 30, working(2));
  timeline.end = 45;
  assert_int_equal(timeline.cores[0].count, 2);
  assert_int_equal(task_at(&timeline, 29), 0);
  assert_int_equal(task_at(&timeline, 30), 2);
  assert_int_equal(lane_span_end(&timeline, &timeline.cores[0], 1), 45);
  timeline_free(&timeline);
}

TEST(a_tasks_lane_never_runs_backwards) {
  Timeline timeline = timeline_new(2, 1, 0, TIMELINE_MAX_SPANS);
  timeline_mark_task(&timeline, 0, 0, (TaskStatus){TASK_BLOCKED, 0});
  timeline_mark_task(&timeline, 0, 50, (TaskStatus){TASK_READY, 1});
  timeline_mark_task(&timeline, 0, 40, (TaskStatus){TASK_RUNNING, 1});
  const Lane *lane = &timeline.tasks[0];
  assert_int_equal(lane->count, 2);
  assert_int_equal(lane->spans[1].start, 50);
  assert_int_equal(lane->spans[1].status.state, TASK_RUNNING);
  timeline_free(&timeline);
}

TEST(a_full_timeline_is_still_exact_on_its_grid_to_the_end) {
  enum { ROOM = 256, TURNS = 100000, TURN = 37, TASKS = 5 };
  Timeline timeline = timeline_new(1, TASKS, 0, ROOM);
  for (int turn = 0; turn < TURNS; turn++) {
    timeline_mark_core(&timeline, 0, (Time)turn * TURN, working(turn % TASKS));
    assert_true(timeline.span_count <= ROOM);
  }
  assert_true(timeline.span_count > ROOM / 8);
  for (Time time = 0; time < (Time)TURNS * TURN; time += timeline.resolution)
    assert_int_equal(task_at(&timeline, time), time / TURN % TASKS);
  timeline_free(&timeline);
}

TEST(wakeups_count_against_the_room_and_go_when_the_grid_widens) {
  enum { ROOM = 64 };
  Timeline timeline = timeline_new(1, 2, 0, ROOM);
  for (int turn = 0; turn < ROOM; turn++) {
    Time now = (Time)turn * NS;
    timeline_mark_wakeup(&timeline, (Wakeup){.time = now, .waker = 0, .woken = 1});
    timeline_mark_core(&timeline, 0, now, working(turn % 2));
    bool is_exact = timeline.resolution == TIMELINE_EXACT;
    assert_int_equal(timeline.wakeup_count, is_exact ? turn + 1 : 0);
    assert_true(timeline.span_count <= ROOM);
  }
  assert_true(timeline.resolution > TIMELINE_EXACT);
  timeline_free(&timeline);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(like_spans_join_and_empty_ones_go),
      cmocka_unit_test(a_tasks_lane_never_runs_backwards),
      cmocka_unit_test(a_full_timeline_is_still_exact_on_its_grid_to_the_end),
      cmocka_unit_test(wakeups_count_against_the_room_and_go_when_the_grid_widens),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
