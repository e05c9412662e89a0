#include "core/formats/trace_events.h"

#include "core/util/json.h"
#include <string.h>

/* A long run has tens of millions of events, so they are written directly, not through cJSON. */

static void add(Text *text, const char *string) { text_add_bytes(text, string, strlen(string)); }

static void add_whole(Text *text, int64_t number) {
  char digits[20];
  size_t first = sizeof digits;
  do {
    first--;
    digits[first] = (char)('0' + number % 10);
    number /= 10;
  } while (number > 0);
  text_add_bytes(text, digits + first, sizeof digits - first);
}

static void add_microseconds(Text *text, int64_t ns) {
  add_whole(text, ns / 1000);
  int64_t rest = ns % 1000;
  if (rest > 0) add(text, ".");
  for (int64_t place = 100; rest > 0; place /= 10) {
    add_whole(text, rest / place);
    rest %= place;
  }
}

static char *as_json_string(const char *text) {
  cJSON *string = cJSON_CreateString(text);
  char *quoted = cJSON_PrintUnformatted(string);
  cJSON_Delete(string);
  return quoted;
}

static void add_track_name(Text *text, int core) {
  text_add(text,
           "%s{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":1,\"tid\":%d,"
           "\"args\":{\"name\":\"core %d\"}}",
           core == 0 ? "[" : ",\n", core + 1, core);
}

/* Useful work goes by its task's name, and anything else by its cause. */
static void add_name(Text *text, Activity activity, const char *quoted_task) {
  if (activity.cause == CAUSE_USEFUL) {
    add(text, quoted_task);
    return;
  }
  add(text, "\"");
  add(text, cause_names[activity.cause]);
  add(text, "\"");
}

static void write_out(TraceEvents *events, size_t at_least_bytes) {
  if (!events->write_out || events->text.length < at_least_bytes) return;
  events->write_out(&events->text);
  events->text.length = 0;
}

static void add_slices(TraceEvents *events, const Timeline *piece, int core, size_t count,
                       char *const *quoted_names) {
  Text *text = &events->text;
  const Lane *lane = &piece->cores[core];
  for (size_t i = 0; i < count; i++) {
    /* Perfetto counts whole nanoseconds, and drops a slice that overlaps the next. */
    int64_t start_ns = lane->spans[i].start / NS;
    int64_t end_ns = lane_span_end(piece, lane, i) / NS;
    Activity activity = lane->spans[i].activity;
    if (activity.cause == CAUSE_IDLE || end_ns <= start_ns) continue;

    const char *task = activity.task == NO_TASK ? "\"idle\"" : quoted_names[activity.task];
    add(text, ",\n{\"name\":");
    add_name(text, activity, task);
    add(text, ",\"cat\":\"");
    add(text, cause_names[activity.cause]);
    add(text, "\",\"ph\":\"X\",\"ts\":");
    add_microseconds(text, start_ns);
    add(text, ",\"dur\":");
    add_microseconds(text, end_ns - start_ns);
    add(text, ",\"pid\":1,\"tid\":");
    add_whole(text, core + 1);
    add(text, ",\"args\":{\"task\":");
    add(text, task);
    add(text, ",\"call\":\"");
    add(text, activity.call == NO_CALL ? "" : piece->call_names[activity.call]);
    add(text, "\"}}");
    write_out(events, 64 * KIB);
  }
}

void trace_events_add(void *trace_events, const Timeline *piece, bool is_last) {
  TraceEvents *events = trace_events;
  char **quoted_names = allocate((size_t)piece->task_count, sizeof *quoted_names);
  for (int task = 0; task < piece->task_count; task++)
    quoted_names[task] = as_json_string(piece->labels[task].name);

  if (!events->started)
    for (int core = 0; core < piece->core_count; core++) add_track_name(&events->text, core);
  for (int core = 0; core < piece->core_count; core++) {
    size_t count = piece->cores[core].count;
    size_t ended = is_last || count == 0 ? count : count - 1;
    add_slices(events, piece, core, ended, quoted_names);
  }
  events->started = true;
  if (is_last) add(&events->text, "]\n");
  write_out(events, 0);

  for (int task = 0; task < piece->task_count; task++) cJSON_free(quoted_names[task]);
  free(quoted_names);
}
