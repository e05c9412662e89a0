#include "core/sim/warmth.h"

#include "core/timeline/activity.h"

enum { MAX_POINTS_PER_WINDOW = 32 };

/* The point that a batch should join, or NULL if it needs one of its own. Cores' clocks differ a
 * little, so a batch that is late for its window is taken into the present one. */
static WarmthPoint *point_to_join(WarmthCurve *curve, const WarmthPoint *batch) {
  if (curve->window == 0) return NULL;
  Time window_start = batch->end - batch->end % curve->window;
  for (size_t back = 1; back <= curve->count; back++) {
    WarmthPoint *point = &curve->points[curve->count - back];
    if (point->end < window_start) return NULL;
    if (point->task == batch->task && point->core == batch->core) return point;
    if (back == MAX_POINTS_PER_WINDOW) return &curve->points[curve->count - 1];
  }
  return NULL;
}

static void place_batch(WarmthCurve *curve, WarmthPoint batch) {
  WarmthPoint *point = point_to_join(curve, &batch);
  if (!point) {
    APPEND(curve->points, curve->count, batch);
    return;
  }
  if (point->task != batch.task) point->task = NO_TASK;
  point->end = MAX(point->end, batch.end);
  point->last_batch = MAX(point->last_batch, batch.last_batch);
  point->flushes = MAX(point->flushes, batch.flushes);
  point->spent = spent_sum(point->spent, batch.spent);
  point->refill_time += batch.refill_time;
}

static void widen_windows(WarmthCurve *curve, Time now) {
  WarmthCurve old = *curve;
  *curve = (WarmthCurve){.window = MAX(2 * old.window, now / MAX_WARMTH_POINTS + 1)};
  for (size_t i = 0; i < old.count; i++) place_batch(curve, old.points[i]);
  free(old.points);
}

void warmth_add(WarmthCurve *curve, WarmthPoint batch) {
  place_batch(curve, batch);
  while (curve->count > MAX_WARMTH_POINTS) widen_windows(curve, batch.end);
}
