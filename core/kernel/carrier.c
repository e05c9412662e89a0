#include "core/kernel/carrier.h"

void set_user_thread_state(Kernel *kernel, Task *thread, TaskState state, Time time) {
  TaskStats *stats = &thread->stats;
  bool was_ready = thread->state == TASK_READY;
  if (state == TASK_READY && !was_ready) stats->ready_since = time;
  if (state == TASK_RUNNING && was_ready) count_wait(thread, time);
  if (state == TASK_RUNNING) stats->first_run_at = MIN(stats->first_run_at, time);
  set_task_state(kernel, thread, state, time);
}

/* A user thread goes wherever its carrier does, and is blocked in whatever call that is. */
void follow_carrier(Kernel *kernel, const Task *carrier, Time time) {
  Task *thread = carrier->user_thread;
  thread->core = carrier->core;
  thread->saved.call = carrier->saved.call;
  set_user_thread_state(kernel, thread, carrier->state, time);
}
