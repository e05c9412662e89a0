#include "core/report/report.h"

#include "core/analysis/scores.h"
#include "core/report/charts.h"
#include <string.h>

typedef struct {
  const char *id;
  ChartWriter *write;
  Experiment
      needs; /* Whose absence explains an empty chart. EXPERIMENT_UNKNOWN if no one's does. */
} Chart;

/* In the order of the page. */
static const Chart charts[] = {
    {"switch", chart_switch, EXPERIMENT_PINGPONG},
    {"pingpong", chart_pingpong, EXPERIMENT_PINGPONG},
    {"lat-ctx", chart_lat_ctx, EXPERIMENT_UNKNOWN},
    {"working-set", chart_working_set, EXPERIMENT_RING},
    {"tlb-flush", chart_tlb_flush, EXPERIMENT_TLB_SOLO},
    {"tlb", chart_tlb, EXPERIMENT_TLB_RING},
    {"migration", chart_migration, EXPERIMENT_MIGRATE},
    {"counters", chart_counters, EXPERIMENT_COUNTERS},
    {"oversubscription", chart_oversubscription, EXPERIMENT_OVERSUBSCRIBE},
    {"neighbour", chart_neighbour, EXPERIMENT_NEIGHBOUR},
    {"accuracy", chart_accuracy, EXPERIMENT_UNKNOWN},
};

/* The probe's own reason for skipping an experiment, or NULL. */
static const char *why_skipped(const Results *results, const char *experiment) {
  const cJSON *skipped = cJSON_GetObjectItem(results->root, "skipped");
  const cJSON *entry;
  cJSON_ArrayForEach (entry, skipped) {
    const char *reason = json_text(entry, "reason", NULL);
    if (reason && strcmp(json_text(entry, "experiment", ""), experiment) == 0) return reason;
  }
  return NULL;
}

static void add_why_empty(cJSON *json, const Results *results, Experiment experiment) {
  const char *name = experiment_names[experiment];
  const char *reason = why_skipped(results, name);
  Text text = {0};
  if (reason)
    text_add(&text, "The probe skipped the %s experiment because %.300s.", name, reason);
  else
    text_add(&text, "This file has no usable %s measurements.", name);
  json_add_text(json, "missing", &text);
}

static void add_chart(cJSON *list, const Source *source, const Chart *chart) {
  cJSON *json = json_append_object(list);
  cJSON *variants = cJSON_AddArrayToObject(json, "variants");
  cJSON_AddStringToObject(json, "id", chart->id);
  chart->write(source, variants);
  bool empty = cJSON_GetArraySize(variants) == 0;
  if (empty && chart->needs != EXPERIMENT_UNKNOWN)
    add_why_empty(json, source->results, chart->needs);
}

static cJSON *report_scores(const Comparison *comparison) {
  cJSON *scores = cJSON_CreateArray();
  for (ScoreKind kind = 0; kind < SCORES; kind++) {
    Score score = comparison_score(comparison, kind);
    if (score.errors.count == 0) continue;
    cJSON *row = json_append_object(scores);
    cJSON_AddStringToObject(row, "title", score.title);
    cJSON_AddBoolToObject(row, "shortcut", score_is_shortcut(kind));
    cJSON_AddNumberToObject(row, "count", (double)score.errors.count);
    cJSON_AddStringToObject(row, "median", format_percent(score.errors.median).text);
    cJSON_AddStringToObject(row, "p90", format_percent(score.errors.p90).text);
  }
  return scores;
}

cJSON *report_json(const Comparison *comparison, const cJSON *benchmarks) {
  Source source = source_of(comparison, benchmarks);
  cJSON *report = cJSON_CreateObject();
  cJSON *list = cJSON_AddArrayToObject(report, "charts");
  for (size_t i = 0; i < COUNT(charts); i++) add_chart(list, &source, &charts[i]);
  cJSON_AddStringToObject(report, "label", results_label(source.results));
  cJSON_AddItemToObject(report, "facts", report_facts(source.results));
  cJSON_AddItemToObject(report, "warnings", report_warnings(&source));
  cJSON_AddItemToObject(report, "scores", report_scores(comparison));
  /* These two are NULL, and so left out, until the fit has ended. */
  cJSON_AddItemToObject(report, "figures", cJSON_Duplicate(comparison_figures(comparison), true));
  cJSON_AddItemToObject(report, "machine", cJSON_Duplicate(comparison_machine(comparison), true));
  return report;
}
