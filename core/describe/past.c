#include "core/describe/describe.h"
#include <inttypes.h>

enum { SHOWN_SAMPLES = 1000, SHOWN_POINTS = 1024 };

cJSON *describe_history(const Run *run) {
  const History *history = &run->history;
  cJSON *object = cJSON_CreateObject(), *batches = cJSON_AddArrayToObject(object, "batches");
  cJSON *results = cJSON_AddArrayToObject(object, "instructions"),
        *samples = cJSON_AddArrayToObject(object, "samples_ns");
  PUT(object, {"elapsed_ns", in_ns(run->elapsed)});
  for (size_t i = 0; i < MIN(history->point_count, SHOWN_POINTS); i++) {
    const WarmthPoint *point = &history->points[i];
    PUT(json_append_object(batches), {"task", point->task}, {"core", point->core},
        {"accesses", point->accesses}, {"walks", point->walks}, {"flushes", point->flushes},
        {"ns", point->ns}, {"solo_ns", point->solo_ns});
  }
  for (size_t i = 0; i < history->result_count; i++) {
    const InstructionResult *result = &history->results[i];
    cJSON *entry = json_append_object(results);
    Text text = {0};
    PUT(entry, {"task", result->task}, {"pc", result->pc}, {"acc_right", result->acc_right},
        {"tmp_right", result->tmp_right});
    text_add(&text, "%" PRId64, result->value);
    json_add_text(entry, "value", &text);
    text_add(&text, "%" PRId64, result->correct);
    json_add_text(entry, "correct", &text);
    text_add(&text, "%" PRId64, result->acc);
    json_add_text(entry, "acc", &text);
    text_add(&text, "%" PRId64, result->tmp);
    json_add_text(entry, "tmp", &text);
  }
  for (size_t i = 0; i < MIN(history->sample_count, SHOWN_SAMPLES); i++)
    cJSON_AddItemToArray(samples, cJSON_CreateNumber(history->samples_ns[i]));
  return object;
}

static size_t segment_at(const Lane *lane, Time time) {
  size_t low = 0;
  for (size_t high = lane->count; high - low > 1;) {
    size_t middle = (low + high) / 2;
    *(lane->segments[middle].start <= time ? &low : &high) = middle;
  }
  return low;
}

/* For each core, fours of first column, task, cause and call: whatever holds each column's middle.
 */
cJSON *describe_timeline(const Run *run, Time from, Time to, int columns) {
  cJSON *timeline = cJSON_CreateObject(), *lanes = cJSON_AddArrayToObject(timeline, "lanes");
  cJSON *tasks = cJSON_AddObjectToObject(timeline, "tasks");
  cJSON_AddItemToObject(timeline, "calls", cJSON_CreateStringArray(op_names, OP_AGAIN));
  bool *named = allocate(run->scenario->task_count, sizeof *named);
  Time end = run->history.lanes_end ? run->history.lanes_end : run->elapsed;
  PUT(timeline, {"from_ns", in_ns(from)}, {"to_ns", in_ns(to)}, {"end_ns", in_ns(end)},
      {"columns", columns});
  for (int core = 0; core < run->scenario->cores; core++) {
    const Lane *lane = &run->history.lanes[core];
    Text text = {0};
    Segment last = {.cause = -1};
    text_add(&text, "[");
    for (int column = 0; lane->count && column < columns; column++) {
      Time time = from + (Time)((double)(to - from) * (column + 0.5) / columns);
      Segment segment =
          time < end ? lane->segments[segment_at(lane, time)] : (Segment){0, -1, IDLE, NO_CALL};
      if (segment.task == last.task && segment.cause == last.cause && segment.call == last.call)
        continue;
      text_add(&text, "%s%d,%d,%d,%d", column ? "," : "", column, segment.task, segment.cause,
               segment.call);
      last = segment;
      if (segment.task < 0 || named[segment.task]) continue;
      named[segment.task] = true;
      Text id = {0};
      text_add(&id, "%d", segment.task);
      PUT(cJSON_AddObjectToObject(tasks, id.data),
          {"name", .text = run->scenario->tasks[segment.task].name},
          {"colour", task_colour(run->scenario, segment.task)},
          {"background", run->scenario->tasks[segment.task].background});
      free(id.data);
    }
    text_add(&text, "]");
    cJSON_AddItemToArray(lanes, cJSON_CreateRaw(text.data));
    free(text.data);
  }
  free(named);
  return timeline;
}

void describe_trace_events(const Run *run, JsonSink *sink, void *context) {
  Time end = run->history.lanes_end ? run->history.lanes_end : run->elapsed;
  for (int core = 0; core < run->scenario->cores; core++) {
    cJSON *event = cJSON_CreateObject();
    Text name = {0};
    text_add(&name, "core %d", core);
    PUT(event, {"name", .text = "thread_name"}, {"ph", .text = "M"}, {"pid", 1}, {"tid", core + 1});
    json_add_text(cJSON_AddObjectToObject(event, "args"), "name", &name);
    sink(context, event);
    cJSON_Delete(event);
    const Lane *lane = &run->history.lanes[core];
    for (size_t i = 0; i < lane->count; i++) {
      Segment segment = lane->segments[i];
      /* Perfetto counts whole nanoseconds, and drops a slice that overlaps the next. */
      int64_t start_ns = segment.start / NS,
              stop_ns = (i + 1 < lane->count ? lane->segments[i + 1].start : end) / NS;
      if (segment.cause == IDLE || stop_ns <= start_ns) continue;
      const char *task = segment.task < 0 ? "idle" : run->scenario->tasks[segment.task].name,
                 *cause = cause_names[segment.cause];
      event = cJSON_CreateObject();
      PUT(event, {"name", .text = segment.cause == USEFUL ? task : cause}, {"cat", .text = cause},
          {"ph", .text = "X"}, {"ts", (double)start_ns / 1e3},
          {"dur", (double)(stop_ns - start_ns) / 1e3}, {"pid", 1}, {"tid", core + 1});
      PUT(cJSON_AddObjectToObject(event, "args"), {"task", .text = task},
          {"call", .text = segment.call == NO_CALL ? "" : op_names[segment.call]});
      sink(context, event);
      cJSON_Delete(event);
    }
  }
}
