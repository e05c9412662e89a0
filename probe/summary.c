#include "probe/summary.h"

#include "core/util/stats.h"
#include "probe/row.h"
#include <string.h>

/* The measured point with these parameters, or NULL. Those not given are zero in both. */
static const Point *find(const Plan *plan, Point wanted) {
  for (const Point *point = plan->points; point < plan->points + plan->count; point++)
    if (point->experiment == wanted.experiment && point->bytes == wanted.bytes &&
        point->pages == wanted.pages && (!wanted.tasks || point->tasks == wanted.tasks) &&
        point->pattern == wanted.pattern && point->access == wanted.access &&
        point->peer == wanted.peer && point->placement == wanted.placement &&
        point->channel == wanted.channel && point->flush == wanted.flush)
      return point;
  return NULL;
}

static Summary summary_of(const Point *point) {
  Samples samples = point_samples(point);
  Summary summary = summarize(samples.samples_ns, samples.count);
  samples_free(&samples);
  return summary;
}

/* Pads by characters, since µ is two bytes. */
static void add_cell(Text *text, const char *cell, int width) {
  for (const char *c = cell; *c; c++) width -= (*c & 0xc0) != 0x80;
  text_add(text, "%*s%s", MAX(width, 0), "", cell);
}

static void add_line(Text *text, const char *name, const Point *point) {
  Summary summary = summary_of(point);
  text_add(text, "  %-36s", name);
  add_cell(text, format_time(summary.median).text, 9);
  add_cell(text, format_time(summary.q1).text, 10);
  text_add(text, " to");
  add_cell(text, format_time(summary.q3).text, 8);
}

static void add_heading(Text *text, bool *added, const char *title, const char *last_column) {
  if (!*added) text_add(text, "\n%-38s%9s%21s  %s\n", title, "median", "middle half", last_column);
  *added = true;
}

static void add_handoffs(Text *text, const Plan *plan) {
  static const struct {
    const char *name;
    Point point;
  } lines[] = {{"System call", {SYSCALL}},
               {"Pipe write and read, no switch", {SELF_PIPE}},
               {"Round trip, two threads, one CPU", {PINGPONG, .peer = PEER_THREAD}},
               {"Round trip, two processes, one CPU", {PINGPONG}},
               {"Round trip, two processes, two CPUs", {PINGPONG, .placement = PLACEMENT_CROSS}},
               {"Round trip, two processes, unpinned", {PINGPONG, .placement = PLACEMENT_FREE}},
               {"Move to another CPU", {MOVE}}};
  bool headed = false;
  for (size_t i = 0; i < COUNT(lines); i++) {
    const Point *point = find(plan, lines[i].point);
    if (!point) continue;
    add_heading(text, &headed, "Calls and hand-offs", "switches");
    add_line(text, lines[i].name, point);
    Samples samples = point_samples(point);
    long switches = samples.switches.voluntary + samples.switches.involuntary;
    if (switches > 0) text_add(text, "%10.2f", (double)switches / (double)samples.operations);
    samples_free(&samples);
    text_add(text, "\n");
  }
}

static void add_passes(Text *text, const Plan *plan) {
  enum { BYTES = 256 * KIB };
  static const struct {
    const char *name;
    Point point;
  } lines[] = {{"Alone", {SOLO, .bytes = BYTES}},
               {"In turn with 7 other processes", {RING, .tasks = 8, .bytes = BYTES}},
               {"In turn with 7 others, unpinned",
                {RING_FREE, .tasks = 8, .bytes = BYTES, .placement = PLACEMENT_FREE}},
               {"Just after a move to another CPU", {MIGRATE, .bytes = BYTES}}};
  const Point *alone = find(plan, lines[0].point);
  bool headed = false;
  for (size_t i = 0; i < COUNT(lines); i++) {
    const Point *point = find(plan, lines[i].point);
    if (!point) continue;
    add_heading(text, &headed, "Reading 256 KiB in random order", "vs alone");
    add_line(text, lines[i].name, point);
    if (alone && point != alone) {
      Summary test = summary_of(point), base = summary_of(alone);
      text_add(text, "%9.2f×", test.median / base.median);
      if (test.q1 <= base.q3 && base.q1 <= test.q3) text_add(text, " (below noise)");
    }
    text_add(text, "\n");
  }
}

static double number(const cJSON *object, const char *key) {
  const cJSON *item = cJSON_GetObjectItem(object, key);
  return cJSON_IsNumber(item) ? item->valuedouble : 0;
}

static void add_skipped(Text *text, const Plan *plan) {
  const char *reason = NULL;
  const cJSON *entry;
  cJSON_ArrayForEach (entry, plan->skipped) {
    const char *name = json_text(entry, "experiment", ""), *why = json_text(entry, "reason", "");
    if (strcmp(name, "ring-free") == 0 || strstr(why, "--only")) continue; /* Nothing is missing. */
    if (!reason || strcmp(why, reason) != 0)
      text_add(text, "%sSkipped because %s:\n  %s", reason ? "\n" : "", why, name);
    else
      text_add(text, ", %s", name);
    const cJSON *params = cJSON_GetObjectItem(entry, "params");
    if (params)
      text_add(text, " (%s)", json_text(params, "placement", json_text(params, "channel", "")));
    reason = why;
  }
  if (reason) text_add(text, "\n");
}

static void add_caveats(Text *text, const Plan *plan, const cJSON *machine, const cJSON *run) {
  if (number(machine, "wsl") == 2)
    text_add(text, "This is WSL2: the figures are Linux's, in a virtual machine, not Windows'.\n"
                   "Windows may move its virtual CPUs between real cores at any time.\n");
  if (number(machine, "wsl") == 1)
    text_add(text, "This is WSL1, which imitates Linux on the Windows kernel. For a real Linux\n"
                   "kernel, run \"wsl --set-version DISTRIBUTION 2\" in PowerShell.\n");
  const char *pair = json_text(machine, "pair", "");
  if (strcmp(pair, "smt") == 0) text_add(text, "The two CPUs are threads of one core.\n");
  if (strcmp(pair, "hybrid") == 0) text_add(text, "The two CPUs are cores of different kinds.\n");
  if (strcmp(pair, "distant") == 0) text_add(text, "The two CPUs report no shared cache.\n");
  if (cJSON_IsFalse(cJSON_GetObjectItem(run, "switches_counted")))
    text_add(text, "This system reports no switch counts.\n");
  if (cJSON_IsTrue(cJSON_GetObjectItem(run, "hurried")))
    text_add(text, "The run was slow, so it took fewer samples than usual.\n");
  Summary reference = summary_of(find(plan, (Point){REFERENCE}));
  double drift = (reference.q3 - reference.q1) / reference.median;
  if (drift > 0.05)
    text_add(text, "CPU speed varied by %s during the run.\n", format_percent(drift).text);
  if (number(run, "steal_fraction") > 0.02)
    text_add(text, "The hypervisor took %s of the CPU time.\n",
             format_percent(number(run, "steal_fraction")).text);
  if (number(run, "load_start") > 0.5 * number(machine, "cpus"))
    text_add(text, "The load average was %s: close other programs for steadier figures.\n",
             format_number(number(run, "load_start")).text);
}

char *summary_text(const Plan *plan, const cJSON *results) {
  const cJSON *machine = cJSON_GetObjectItem(results, "machine");
  const cJSON *run = cJSON_GetObjectItem(results, "run");
  Text text = {0}, notes = {0};
  size_t points = plan->count - 1;
  text_add(&text, "%s, %s %s: %zu point%s in %s\n", json_text(machine, "cpu", "Unknown CPU"),
           json_text(machine, "os", ""), json_text(machine, "kernel", ""), points,
           points == 1 ? "" : "s", format_time(number(run, "duration_ns")).text);
  add_handoffs(&text, plan);
  add_passes(&text, plan);
  add_skipped(&notes, plan);
  add_caveats(&notes, plan, machine, run);
  if (notes.length) text_add(&text, "\n%s", notes.data);
  free(notes.data);
  return text_take(&text);
}
