/* A window of a timeline, cut into columns of pixels. Each shows whatever holds its middle. */
#include "core/describe/parts.h"

#include <stdio.h>

typedef struct {
  Time from, to;
  int columns;
} Window;

static Span span_in_column(const Timeline *timeline, const Lane *lane, Window window, int column) {
  Time middle =
      window.from + (Time)((double)(window.to - window.from) * (column + 0.5) / window.columns);
  if (middle < timeline->end) return lane->spans[lane_span_at(lane, middle)];
  return (Span){.activity = {.task = NO_TASK, .cause = CAUSE_IDLE, .call = NO_CALL}};
}

/* Four numbers for each run of like columns. There can be tens of thousands in a frame, so they are
 * written as text, which is much quicker than making an item of each. */
static cJSON *describe_lane(const Timeline *timeline, const Lane *lane, Window window,
                            bool *appears) {
  Text text = {0};
  text_add(&text, "[");
  Span last = {0};
  for (int column = 0; lane->count > 0 && column < window.columns; column++) {
    Span span = span_in_column(timeline, lane, window, column);
    if (column > 0 && span.content == last.content) continue;
    Activity activity = span.activity;
    text_add(&text, "%s%d,%d,%d,%d", column > 0 ? "," : "", column, activity.task, activity.cause,
             activity.call);
    if (activity.task != NO_TASK) appears[activity.task] = true;
    last = span;
  }
  text_add(&text, "]");
  cJSON *numbers = cJSON_CreateRaw(text.data);
  free(text.data);
  return numbers;
}

static void add_labels(cJSON *object, const Timeline *timeline, const bool *appears) {
  cJSON *tasks = cJSON_AddObjectToObject(object, "tasks");
  for (int task = 0; task < timeline->task_count; task++) {
    if (!appears[task]) continue;
    const TaskLabel *label = &timeline->labels[task];
    Label key;
    snprintf(key.text, sizeof key.text, "%d", task);
    PUT(cJSON_AddObjectToObject(tasks, key.text), {"name", .text = label->name},
        {"colour", label->colour}, {"background", label->background});
  }
}

cJSON *describe_timeline(const Timeline *timeline, Time from, Time to, int columns) {
  Window window = {.from = from, .to = to, .columns = columns};
  cJSON *object = cJSON_CreateObject();
  PUT(object, {"from_ns", in_ns(from)}, {"to_ns", in_ns(to)}, {"end_ns", in_ns(timeline->end)},
      {"columns", columns});
  cJSON *calls = cJSON_AddArrayToObject(object, "calls");
  for (const char *const *name = timeline->call_names; *name; name++)
    cJSON_AddItemToArray(calls, cJSON_CreateString(*name));

  bool *appears = allocate((size_t)timeline->task_count, sizeof *appears);
  cJSON *lanes = cJSON_AddArrayToObject(object, "lanes");
  for (int core = 0; core < timeline->core_count; core++)
    cJSON_AddItemToArray(lanes, describe_lane(timeline, &timeline->cores[core], window, appears));
  add_labels(object, timeline, appears);
  free(appears);
  return object;
}
