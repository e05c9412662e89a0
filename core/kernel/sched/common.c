#include "core/kernel/sched/common.h"

void without_slices(KernelConfig *config, int cores) {
  (void)cores;
  config->slice = 0;
}

Time never_tick(const RunQueue *rq) {
  (void)rq;
  return NEVER;
}

void resched_after_slice(RunQueue *rq) {
  bool slice_is_over = rq->clock - rq->picked_at >= rq->config->slice;
  if (slice_is_over && rq->queue->waiting.count > 0) resched_curr(rq, REASON_SLICE);
}

void leave_sorted(RunQueue *rq, Task *task) {
  if (place_is_queued(&task->place)) sorted_remove(&rq->queue->sorted, &task->place);
}

Task *next_waiting_sorted(const RunQueue *rq, const Task *task) {
  const SortedQueue *sorted = &rq->queue->sorted;
  const SortedNode *place = task ? sorted_next(sorted, &task->place) : sorted_first(sorted);
  while (place && place->task->state != TASK_READY) place = sorted_next(sorted, place);
  return place ? place->task : NULL;
}

Task *pick_first_sorted(RunQueue *rq) { return next_waiting_sorted(rq, NULL); }

void yield_to_equals(RunQueue *rq) { queue_last(rq, rq->curr, rq->curr->place.key); }

bool curr_is_overtaken(const RunQueue *rq) {
  const Task *first = next_waiting_sorted(rq, NULL);
  return first && rq_is_busy(rq) && place_is_before(&first->place, &rq->curr->place);
}

void get_burst_left(const RunQueue *rq, const Task *task, Standing *standing) {
  standing->burst_left = burst_left(rq, task);
}
