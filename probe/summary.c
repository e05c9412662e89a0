#include "probe/summary.h"

#include "core/util/stats.h"
#include "probe/caveats.h"
#include "probe/row.h"

enum { SHOWN_BYTES = 256 * KIB };

/* Parameters that are not given are zero in both. */
static bool matches(const Point *point, const Point *wanted) {
  bool same_size = point->bytes == wanted->bytes && point->pages == wanted->pages;
  bool same_pass = point->pattern == wanted->pattern && point->access == wanted->access;
  bool same_tasks = wanted->tasks == 0 || point->tasks == wanted->tasks;
  bool same_route = point->peer == wanted->peer && point->placement == wanted->placement &&
                    point->channel == wanted->channel;
  return point->experiment == wanted->experiment && same_size && same_pass && same_tasks &&
         same_route;
}

/* NULL if the point was never visited. */
static const Point *find(const Plan *plan, const Point *wanted) {
  for (const Point *point = plan->points; point < plan->points + plan->count; point++)
    if (matches(point, wanted) && point->visit_count > 0) return point;
  return NULL;
}

static Summary summary_of(const Point *point) {
  Samples samples = point_samples(point, UNDISTURBED);
  Summary summary = summarize(samples.samples_ns, samples.count);
  samples_free(&samples);
  return summary;
}

/* Pads by characters, since µ is two bytes. */
static void add_time(Text *text, double ns, int width) {
  Label cell = format_time(ns);
  int padding = width;
  for (const char *c = cell.text; *c; c++)
    if (!continues_character(*c)) padding--;
  text_add(text, "%*s%s", MAX(padding, 0), "", cell.text);
}

static void add_times(Text *text, const Point *point) {
  Summary summary = summary_of(point);
  add_time(text, summary.median, 9);
  add_time(text, summary.q1, 10);
  text_add(text, " to");
  add_time(text, summary.q3, 8);
}

static void add_switches(Text *text, __attribute__((unused)) const Plan *plan, const Point *point) {
  Samples samples = point_samples(point, UNDISTURBED);
  long switches = samples.switches.voluntary + samples.switches.involuntary;
  if (switches > 0) text_add(text, "%10.2f", (double)switches / (double)samples.operations);
  samples_free(&samples);
}

static void add_slowdown(Text *text, const Plan *plan, const Point *point) {
  const Point *alone = find(plan, &(Point){.experiment = SOLO, .bytes = SHOWN_BYTES});
  if (!alone || alone == point || point_is_withheld(alone)) return;
  Summary test = summary_of(point);
  Summary base = summary_of(alone);
  text_add(text, "%9.2f×", test.median / base.median);
  bool overlap = test.q1 <= base.q3 && base.q1 <= test.q3;
  if (overlap) text_add(text, " (below noise)");
}

typedef struct {
  const char *name;
  Point point;
} TableLine;

typedef struct {
  const char *title;
  const TableLine *lines; /* Ended by one with no name. */
  const char *last_column;
  void (*add_last_cell)(Text *text, const Plan *plan, const Point *point);
} Table;

static const TableLine handoffs[] = {
    {"System call", {SYSCALL}},
    {"Pipe write and read, no switch", {SELF_PIPE}},
    {"Round trip, two threads, one CPU", {PINGPONG, .peer = PEER_THREAD}},
    {"Round trip, two processes, one CPU", {PINGPONG}},
    {"Round trip, two processes, two CPUs", {PINGPONG, .placement = PLACEMENT_CROSS}},
    {"Round trip, two processes, unpinned", {PINGPONG, .placement = PLACEMENT_FREE}},
    {"Move to another CPU", {MOVE}},
    {NULL}};

static const TableLine passes[] = {
    {"Alone", {SOLO, .bytes = SHOWN_BYTES}},
    {"In turn with 7 other processes", {RING, .tasks = 8, .bytes = SHOWN_BYTES}},
    {"In turn with 7 others, unpinned",
     {RING_FREE, .tasks = 8, .bytes = SHOWN_BYTES, .placement = PLACEMENT_FREE}},
    {"Just after a move to another CPU", {MIGRATE, .bytes = SHOWN_BYTES}},
    {NULL}};

static const Table tables[] = {
    {.title = "Calls and hand-offs",
     .lines = handoffs,
     .last_column = "switches",
     .add_last_cell = add_switches},
    {.title = "Reading 256 KiB in random order",
     .lines = passes,
     .last_column = "vs alone",
     .add_last_cell = add_slowdown},
};

/* A table with no measured line is left out, heading and all. */
static void add_table(Text *text, const Plan *plan, const Table *table) {
  bool headed = false;
  for (const TableLine *line = table->lines; line->name; line++) {
    const Point *point = find(plan, &line->point);
    if (!point) continue;
    if (!headed)
      text_add(text, "\n%-38s%9s%21s  %s\n", table->title, "median", "middle half",
               table->last_column);
    headed = true;
    text_add(text, "  %-36s", line->name);
    if (point_is_withheld(point)) {
      text_add(text, " withheld: %s", point_disturbance(point));
    } else {
      add_times(text, point);
      table->add_last_cell(text, plan, point);
    }
    text_add(text, "\n");
  }
}

static void add_title(Text *text, const cJSON *results) {
  const cJSON *machine = cJSON_GetObjectItem(results, "machine");
  const cJSON *run = cJSON_GetObjectItem(results, "run");
  int points = cJSON_GetArraySize(cJSON_GetObjectItem(results, "measurements"));
  text_add(text, "%s, %s %s: %d point%s in %s\n", json_text(machine, "cpu", "Unknown CPU"),
           json_text(machine, "os", ""), json_text(machine, "kernel", ""), points,
           points == 1 ? "" : "s", format_time(json_value(run, "duration_ns")).text);
}

char *summary_text(const Plan *plan, const cJSON *results) {
  Text text = {0};
  add_title(&text, results);
  for (size_t i = 0; i < COUNT(tables); i++) add_table(&text, plan, &tables[i]);
  char *caveats = caveats_text(results);
  if (*caveats) text_add(&text, "\n%s", caveats);
  free(caveats);
  return text_take(&text);
}
