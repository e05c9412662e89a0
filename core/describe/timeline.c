/* Lanes are cut into columns of pixels, and each column shows whatever holds its middle. So the
 * reply has the same size for ten switches as for a million. Turns and wake-ups keep their exact
 * times, and are listed only while there are few enough to draw. */
#include "core/describe/timeline.h"

#include <stdio.h>

enum { SHOWN_LOCKS = 4, MAX_TURNS = 200, MAX_WAKEUPS = 100, BEYOND_THE_END = -1 };

typedef struct {
  const Timeline *timeline;
  Window window;
  bool *appears;         /* By task. */
  bool *channel_appears; /* By channel. */
} Describer;

/* Lanes */

/* A stretch of a lane is its first column and then what one of these adds. `span` is NULL beyond
 * the end. There can be tens of thousands in a frame, so they are written as text, which is much
 * quicker than making an item of each. */
typedef void SpanWriter(Describer *describer, const Span *span, Text *text);

static void write_activity(Describer *describer, const Span *span, Text *text) {
  Activity activity = {.task = NO_TASK, .cause = CAUSE_IDLE, .call = NO_CALL};
  if (span) activity = span->activity;
  text_add(text, "%d,%d,%d", activity.task, activity.cause, activity.call);
  if (activity.task != NO_TASK) describer->appears[activity.task] = true;
}

static void write_status(Describer *describer, const Span *span, Text *text) {
  TaskStatus status = {.state = BEYOND_THE_END, .call = NO_CALL, .channel = NO_CHANNEL};
  if (span) status = span->status;
  text_add(text, "%d,%d,%d,%d", status.state, status.core, status.call, status.channel);
  if (status.channel != NO_CHANNEL) describer->channel_appears[status.channel] = true;
}

static void write_holder(Describer *describer, const Span *span, Text *text) {
  int holder = span ? (int)span->holder : NO_TASK;
  text_add(text, "%d", holder);
  if (holder != NO_TASK) describer->appears[holder] = true;
}

static const Span *span_in_column(const Lane *lane, Window window, int column) {
  double share = (column + 0.5) / window.columns;
  Time middle = window.from + (Time)((double)(window.to - window.from) * share);
  return middle < window.until ? &lane->spans[lane_span_at(lane, middle)] : NULL;
}

static bool look_alike(const Span *a, const Span *b) {
  return a && b ? a->content == b->content : a == b;
}

static cJSON *describe_lane(Describer *describer, const Lane *lane, SpanWriter *write) {
  Text text = {0};
  text_add(&text, "[");
  const Span *last = NULL;
  for (int column = 0; lane->count > 0 && column < describer->window.columns; column++) {
    const Span *span = span_in_column(lane, describer->window, column);
    if (column > 0 && look_alike(span, last)) continue;
    text_add(&text, "%s%d,", column > 0 ? "," : "", column);
    write(describer, span, &text);
    last = span;
  }
  text_add(&text, "]");
  cJSON *stretches = cJSON_CreateRaw(text.data);
  free(text.data);
  return stretches;
}

static void add_lanes(Describer *describer, cJSON *object) {
  const Timeline *timeline = describer->timeline;
  cJSON *cores = cJSON_AddArrayToObject(object, "lanes");
  for (int core = 0; core < timeline->core_count; core++)
    cJSON_AddItemToArray(cores, describe_lane(describer, &timeline->cores[core], write_activity));

  cJSON *tasks = cJSON_AddArrayToObject(object, "task_lanes");
  for (int task = 0; task < MIN(timeline->task_count, SHOWN_TASKS); task++) {
    cJSON_AddItemToArray(tasks, describe_lane(describer, &timeline->tasks[task], write_status));
    describer->appears[task] = true;
  }

  cJSON *locks = cJSON_AddArrayToObject(object, "locks");
  for (int channel = 0; channel < timeline->channel_count; channel++) {
    const Lane *lane = &timeline->locks[channel];
    if (lane->count == 0 || cJSON_GetArraySize(locks) == SHOWN_LOCKS) continue;
    cJSON *lock = json_append_object(locks);
    PUT(lock, {"name", .text = timeline->channel_names[channel]});
    cJSON_AddItemToObject(lock, "lane", describe_lane(describer, lane, write_holder));
  }
}

/* Turns
 *
 * A turn is one block of a Gantt chart: from when a task's own code starts to run on a core until
 * it last runs there, before the core goes idle or runs another's. A tick or a system call in
 * between does not end it. */

typedef struct {
  int task;
  Time start, end;
} Turn;

static void add_turn(cJSON *turns, Turn turn) {
  if (turn.task == NO_TASK) return;
  PUT(json_append_object(turns), {"task", turn.task}, {"from_ns", in_ns(turn.start)},
      {"to_ns", in_ns(turn.end)});
}

static bool is_own_code(Activity activity) {
  return activity.cause == CAUSE_USEFUL || activity.cause == CAUSE_CACHE_REFILL ||
         activity.cause == CAUSE_TLB_REFILL;
}

/* The list is empty if there are too many. */
static cJSON *describe_turns(const Timeline *timeline, const Lane *lane, Window window) {
  cJSON *turns = cJSON_CreateArray();
  if (lane->count == 0 || timeline->resolution > TIMELINE_EXACT) return turns;
  Time limit = MIN(window.to, window.until);
  Turn turn = {.task = NO_TASK};
  int count = 0;
  for (size_t i = lane_span_at(lane, window.from); i < lane->count; i++) {
    Span span = lane->spans[i];
    if (span.start >= limit) break;
    if (!is_own_code(span.activity) && span.activity.cause != CAUSE_IDLE) continue;
    if (span.activity.task != turn.task) {
      add_turn(turns, turn);
      turn = (Turn){.task = span.activity.task, .start = MAX(span.start, window.from)};
      count++;
    }
    turn.end = MIN(lane_span_end(timeline, lane, i), limit);
    if (count > MAX_TURNS / timeline->core_count) {
      cJSON_Delete(turns);
      return cJSON_CreateArray();
    }
  }
  add_turn(turns, turn);
  return turns;
}

/* Wake-ups */

static bool is_shown(Wakeup wakeup, Window window) {
  return wakeup.waker < SHOWN_TASKS && wakeup.woken < SHOWN_TASKS && wakeup.time >= window.from &&
         wakeup.time <= MIN(window.to, window.until);
}

/* Those between tasks that have lanes, or null if there are too many. */
static cJSON *describe_wakeups(const Timeline *timeline, Window window) {
  if (timeline->resolution > TIMELINE_EXACT) return cJSON_CreateNull();
  cJSON *wakeups = cJSON_CreateArray();
  int count = 0;
  for (size_t i = 0; i < timeline->wakeup_count; i++) {
    Wakeup wakeup = timeline->wakeups[i];
    if (!is_shown(wakeup, window)) continue;
    if (count == MAX_WAKEUPS) {
      cJSON_Delete(wakeups);
      return cJSON_CreateNull();
    }
    PUT(json_append_object(wakeups), {"at_ns", in_ns(wakeup.time)}, {"waker", wakeup.waker},
        {"woken", wakeup.woken});
    count++;
  }
  return wakeups;
}

/* The whole */

static Label key_for(int index) {
  Label key;
  snprintf(key.text, sizeof key.text, "%d", index);
  return key;
}

static void add_names(const Describer *describer, cJSON *object) {
  const Timeline *timeline = describer->timeline;
  cJSON_AddItemToObject(object, "states", cJSON_CreateStringArray(task_state_names, TASK_STATES));
  cJSON *calls = cJSON_AddArrayToObject(object, "calls");
  for (const char *const *name = timeline->call_names; *name; name++)
    cJSON_AddItemToArray(calls, cJSON_CreateString(*name));

  cJSON *tasks = cJSON_AddObjectToObject(object, "tasks");
  for (int task = 0; task < timeline->task_count; task++) {
    if (!describer->appears[task]) continue;
    const TaskLabel *label = &timeline->labels[task];
    PUT(cJSON_AddObjectToObject(tasks, key_for(task).text), {"name", .text = label->name},
        {"colour", label->colour}, {"background", label->background});
  }

  cJSON *channels = cJSON_AddObjectToObject(object, "channels");
  for (int channel = 0; channel < timeline->channel_count; channel++)
    if (describer->channel_appears[channel])
      cJSON_AddStringToObject(channels, key_for(channel).text, timeline->channel_names[channel]);
}

cJSON *describe_timeline(const Timeline *timeline, Window window) {
  window.until = MIN(window.until, timeline->end);
  Describer describer = {
      .timeline = timeline,
      .window = window,
      .appears = allocate((size_t)timeline->task_count, sizeof(bool)),
      .channel_appears = allocate((size_t)timeline->channel_count, sizeof(bool)),
  };
  cJSON *object = cJSON_CreateObject();
  PUT(object, {"from_ns", in_ns(window.from)}, {"to_ns", in_ns(window.to)},
      {"end_ns", in_ns(window.until)}, {"columns", window.columns},
      {"task_count", timeline->task_count});
  add_lanes(&describer, object);
  cJSON *turns = cJSON_AddArrayToObject(object, "turns");
  for (int core = 0; core < timeline->core_count; core++)
    cJSON_AddItemToArray(turns, describe_turns(timeline, &timeline->cores[core], window));
  cJSON_AddItemToObject(object, "wakeups", describe_wakeups(timeline, window));
  add_names(&describer, object);
  free(describer.appears);
  free(describer.channel_appears);
  return object;
}
