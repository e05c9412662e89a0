#include "core/timeline/timeline.h"

_Static_assert(sizeof(Activity) == sizeof(uint64_t) && sizeof(TaskStatus) == sizeof(uint64_t),
               "a span's content covers both exactly");

Timeline timeline_new(int cores, int tasks, size_t max_spans) {
  return (Timeline){
      .core_count = cores,
      .task_count = tasks,
      .cores = allocate((size_t)cores, sizeof(Lane)),
      .tasks = allocate((size_t)tasks, sizeof(Lane)),
      .labels = allocate((size_t)tasks, sizeof(TaskLabel)),
      .resolution = TIMELINE_EXACT,
      /* However wide the grid, each lane may need a first span and a last. */
      .max_spans = MAX(max_spans, 8 * ((size_t)cores + (size_t)tasks)),
  };
}

void timeline_free(Timeline *timeline) {
  for (int core = 0; core < timeline->core_count; core++) free(timeline->cores[core].spans);
  for (int task = 0; task < timeline->task_count; task++) free(timeline->tasks[task].spans);
  free(timeline->cores);
  free(timeline->tasks);
  free(timeline->labels);
  *timeline = (Timeline){0};
}

static bool misses_grid(const Timeline *timeline, Time start, Time end) {
  Time first_instant = (start + timeline->resolution - 1) & -timeline->resolution;
  return first_instant >= end;
}

/* Starting a span ends the one before it, and so settles whether that one is kept. */
static void start_span(Timeline *timeline, Lane *lane, Span span) {
  if (lane->count > 0) {
    Span last = lane->spans[lane->count - 1];
    if (last.content == span.content) return;
    span.start = MAX(span.start, last.start);
    if (misses_grid(timeline, last.start, span.start)) {
      lane->count--;
      timeline->span_count--;
    }
  }
  bool carries_on = lane->count > 0 && lane->spans[lane->count - 1].content == span.content;
  if (carries_on) return;
  APPEND(lane->spans, lane->count, span);
  timeline->span_count++;
}

static void redraw_lane(Timeline *timeline, Lane *lane) {
  Lane old = *lane;
  *lane = (Lane){0};
  timeline->span_count -= old.count;
  for (size_t i = 0; i < old.count; i++) start_span(timeline, lane, old.spans[i]);
  free(old.spans);
}

static void widen_grid(Timeline *timeline, Time now) {
  /* Grids that are still far too fine would drop little, so they are not tried. */
  while (2 * timeline->resolution * (Time)timeline->max_spans < now) timeline->resolution *= 2;
  while (timeline->span_count > timeline->max_spans / 2) {
    timeline->resolution *= 2;
    for (int core = 0; core < timeline->core_count; core++)
      redraw_lane(timeline, &timeline->cores[core]);
    for (int task = 0; task < timeline->task_count; task++)
      redraw_lane(timeline, &timeline->tasks[task]);
  }
}

static void mark(Timeline *timeline, Lane *lane, Span span) {
  start_span(timeline, lane, span);
  if (timeline->span_count >= timeline->max_spans) widen_grid(timeline, span.start);
}

void timeline_mark_core(Timeline *timeline, int core, Time start, Activity activity) {
  mark(timeline, &timeline->cores[core], (Span){.start = start, .activity = activity});
}

void timeline_mark_task(Timeline *timeline, int task, Time start, TaskStatus status) {
  mark(timeline, &timeline->tasks[task], (Span){.start = start, .status = status});
}

static void keep_last_span(Timeline *timeline, Lane *lane) {
  if (lane->count == 0) return;
  lane->spans[0] = lane->spans[lane->count - 1];
  timeline->span_count -= lane->count - 1;
  lane->count = 1;
}

void timeline_forget_past(Timeline *timeline) {
  for (int core = 0; core < timeline->core_count; core++)
    keep_last_span(timeline, &timeline->cores[core]);
  for (int task = 0; task < timeline->task_count; task++)
    keep_last_span(timeline, &timeline->tasks[task]);
}

size_t lane_span_at(const Lane *lane, Time time) {
  size_t low = 0;
  size_t high = lane->count;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    if (lane->spans[middle].start <= time)
      low = middle;
    else
      high = middle;
  }
  return low;
}

Time lane_span_end(const Timeline *timeline, const Lane *lane, size_t span) {
  return span + 1 < lane->count ? lane->spans[span + 1].start : timeline->end;
}
