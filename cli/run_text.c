#include "cli/run_text.h"

#include "cli/command.h"
#include "cli/table.h"
#include "core/scene/knobs.h"
#include <math.h>
#include <string.h>

/* The state */

static double number_at(const cJSON *state, const char *path) {
  return cJSON_GetNumberValue(scope_find(&(Scope){state}, path));
}

static Label count_at(const cJSON *state, const char *path) {
  return format_number(number_at(state, path));
}

static void print_totals(const cJSON *state) {
  const char *label = json_text(state, "label", "");
  double cores = json_value(state, "cores");
  putchar('\n');
  if (*label) print_safely(stdout, "%s: ", label);
  printf("%s on %g %s. Switches: %s.", format_time(json_value(state, "elapsed_ns")).text, cores,
         cores == 1 ? "core" : "cores", count_at(state, "totals.switches").text);
  if (number_at(state, "totals.accesses") > 0)
    printf(" TLB misses: %s. TLB flushes: %s.", count_at(state, "totals.tlb_misses").text,
           count_at(state, "totals.tlb_flushes").text);
  putchar('\n');
}

static void print_ledger(const cJSON *state) {
  static const int widths[] = {-14, 9, 6};
  double all_ns = json_value(state, "elapsed_ns") * json_value(state, "cores");
  const cJSON *cause;
  cJSON_ArrayForEach (cause, cJSON_GetObjectItem(state, "ledger_ns")) {
    if (cause->valuedouble <= 0) continue;
    Label time = format_time(cause->valuedouble);
    Label share = format_percent(cause->valuedouble / all_ns);
    print_row(WORDS(cause->string, time.text, share.text), widths);
  }
}

/* There are digits enough to check homework against, and to see what the switches add to it. */
static Label time_in_table(const cJSON *object, const char *key) {
  enum { DIGITS = 6 };
  double ns = json_value(object, key);
  return isnan(ns) ? (Label){"-"} : format_with_digits(ns, UNIT_NS, DIGITS);
}

static int longest_name(const cJSON *tasks) {
  size_t longest = strlen("mean");
  const cJSON *task;
  cJSON_ArrayForEach (task, tasks) longest = MAX(longest, strlen(json_text(task, "name", "")));
  return (int)longest;
}

static double count_tasks(const cJSON *totals) {
  double count = 0;
  for (TaskState state = 0; state < TASK_STATES; state++)
    count += json_value(totals, task_state_names[state]);
  return count;
}

static void print_tasks(const cJSON *state) {
  const cJSON *tasks = cJSON_GetObjectItem(state, "tasks");
  const cJSON *totals = cJSON_GetObjectItem(state, "totals");
  const int widths[] = {-longest_name(tasks), 10, 10, 10, 10, -1};
  putchar('\n');
  print_row(WORDS("task", "arrival", "response", "turnaround", "waiting"), widths);
  const cJSON *task;
  cJSON_ArrayForEach (task, tasks) {
    const char *note = json_value(task, "background") != 0 ? "background, not in the mean" : "";
    print_row(WORDS(json_text(task, "name", ""), time_in_table(task, "arrival_ns").text,
                    time_in_table(task, "response_ns").text,
                    time_in_table(task, "turnaround_ns").text,
                    time_in_table(task, "waiting_ns").text, note),
              widths);
  }

  double unlisted = count_tasks(totals) - cJSON_GetArraySize(tasks);
  if (unlisted > 0) printf("  and %s more, which --json lists\n", format_number(unlisted).text);
  print_row(WORDS("mean", "", time_in_table(totals, "mean_response_ns").text,
                  time_in_table(totals, "mean_turnaround_ns").text,
                  time_in_table(totals, "mean_waiting_ns").text),
            widths);
}

void print_state(const cJSON *state) {
  print_totals(state);
  print_ledger(state);
  print_tasks(state);
}

/* The knobs */

static void print_choices(const cJSON *knob) {
  const cJSON *stop;
  cJSON_ArrayForEach (stop, cJSON_GetObjectItem(knob, "stops"))
    print_safely(stdout, " %s", json_text(stop, "value", ""));
  print_safely(stdout, " [%s]\n", json_text(knob, "value", ""));
}

static void print_range(const cJSON *knob) {
  const cJSON *stops = cJSON_GetObjectItem(knob, "stops");
  int count = cJSON_GetArraySize(stops);
  if (count > 1) printf(" %s to", json_text(stops->child, "label", ""));
  if (count > 0) printf(" %s", json_text(cJSON_GetArrayItem(stops, count - 1), "label", ""));
  Unit unit = (Unit)find_word(unit_names, json_text(knob, "unit", ""));
  printf(" [%s]\n", format_in(json_value(knob, "value"), unit).text);
}

void print_knobs(const Scene *scene) {
  cJSON *knobs = knobs_describe(cJSON_GetObjectItem(scene->json, "knobs"), scene->knobs);
  const cJSON *knob;
  cJSON_ArrayForEach (knob, knobs) {
    print_safely(stdout, "%-14s %s:", json_text(knob, "name", ""), json_text(knob, "label", ""));
    if (cJSON_IsNumber(cJSON_GetObjectItem(knob, "value")))
      print_range(knob);
    else
      print_choices(knob);
  }
  cJSON_Delete(knobs);
}
