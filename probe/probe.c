#include "probe/probe.h"

#include "probe/clock.h"
#include "probe/row.h"
#include "probe/visit.h"

static bool measure(Plan *plan, ProbeOptions options, bool *hurried, Error *error) {
  /* On a slow or crowded machine, points that already have samples give up their later visits. */
  int64_t hurry_at_ns = now_ns() + (plan->scope.quick ? 5 : 25) * (int64_t)1e9;
  for (int round = 0; round < plan->rounds; round++) {
    for (Point *point = plan->points; point < plan->points + plan->count; point++) {
      if (!plan_visits(plan, point, round)) continue;
      if (point->visit_count > 0 && now_ns() > hurry_at_ns) {
        *hurried = true;
        continue;
      }
      const char *name = experiments[point->experiment].name;
      options.on_progress(round + 1, plan->rounds, name);
      if (!visit(point, plan->topology, options.stop, error)) return fail_in(error, "%s", name);
    }
  }
  return true;
}

static cJSON *begin_results(const Plan *plan, const char *label) {
  cJSON *results = cJSON_CreateObject();
  cJSON_AddStringToObject(results, "format", "switchlab-results");
  cJSON_AddNumberToObject(results, "version", 1);
  if (label) cJSON_AddStringToObject(results, "label", label);
  cJSON *machine = cJSON_AddObjectToObject(results, "machine");
  topology_describe(plan->topology, machine);
  system_describe(machine, plan->topology->home->os_index);

  cJSON *run = cJSON_AddObjectToObject(results, "run");
  char started[32];
  strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime(&(time_t){time(NULL)}));
  cJSON_AddStringToObject(run, "probe_version", VERSION);
  cJSON_AddStringToObject(run, "started", started);
  cJSON_AddStringToObject(run, "mode", plan->scope.quick ? "quick" : "default");
  cJSON_AddNumberToObject(run, "rounds", plan->rounds);
  cJSON_AddBoolToObject(run, "small_pages", huge_pages_can_be_refused());
  cJSON_AddItemToObject(results, "skipped", cJSON_Duplicate(plan->skipped, true));
  return results;
}

cJSON *probe_run(Plan *plan, ProbeOptions options, Error *error) {
  cJSON *results = begin_results(plan, options.label), *run = cJSON_GetObjectItem(results, "run");
  bool counted = system_counts_switches(), hurried = false;
  Activity before = system_activity();
  int64_t start = now_ns();
  if (!measure(plan, options, &hurried, error)) {
    cJSON_Delete(results);
    return NULL;
  }
  cJSON_AddNumberToObject(run, "duration_ns", (double)(now_ns() - start));
  cJSON_AddBoolToObject(run, "hurried", hurried);
  system_describe_activity(run, before, system_activity());
  cJSON_AddBoolToObject(run, "switches_counted", counted);

  cJSON *rows = cJSON_AddArrayToObject(results, "measurements");
  for (Experiment experiment = CLOCK; experiment <= REFERENCE; experiment++)
    for (const Point *point = plan->points; point < plan->points + plan->count; point++) {
      if (point->experiment != experiment) continue;
      cJSON *row = point_row(point, counted);
      if (experiment == REFERENCE) {
        json_set(run, "reference_ns", cJSON_DetachItemFromObject(row, "samples_ns"));
        cJSON_Delete(row);
      } else {
        cJSON_AddItemToArray(rows, row);
      }
    }
  return results;
}

static void add_compactly(Text *text, const cJSON *item) {
  char *json = cJSON_PrintUnformatted(item);
  text_add(text, "%s%s", json, item->next ? "," : "");
  cJSON_free(json);
}

char *probe_print(const cJSON *results) {
  Text text = {0};
  const cJSON *member, *row;
  text_add(&text, "{");
  cJSON_ArrayForEach (member, results) {
    text_add(&text, "\n\"%s\":", member->string);
    if (!cJSON_IsArray(member)) {
      add_compactly(&text, member);
      continue;
    }
    text_add(&text, "[");
    cJSON_ArrayForEach (row, member) {
      text_add(&text, "\n");
      add_compactly(&text, row);
    }
    text_add(&text, "\n]%s", member->next ? "," : "");
  }
  text_add(&text, "\n}\n");
  return text_take(&text);
}
