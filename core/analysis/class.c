#include "core/analysis/class.h"

#include "core/analysis/headlines.h"
#include "core/formats/csv.h"
#include "core/util/random.h"
#include <math.h>
#include <string.h>
#include <strings.h>

typedef struct Submission {
  cJSON *row;
  double figures[HEADLINES]; /* As in the row, with NAN for null. */
  uint64_t digest;
  bool counted; /* Neither rejected nor a copy. */
} Submission;

/* Adding files. */

/* To three decimal places, or NAN if it is not finite. */
static double round_figure(double value) {
  return isfinite(value) ? round(value * 1000) / 1000 : NAN;
}

static void add_headlines(Submission *submission, const Results *results) {
  cJSON *figures = cJSON_AddObjectToObject(submission->row, "figures");
  for (int i = 0; i < HEADLINES; i++) {
    submission->figures[i] = round_figure(headlines[i].measure(results));
    json_add_finite(figures, headlines[i].name, submission->figures[i]);
  }
}

static const char *platform_of(const Results *results) {
  const char *hypervisor = json_text(results->machine, "hypervisor", NULL);
  if (!hypervisor) return "unknown";
  return strcasecmp(hypervisor, "none") == 0 ? "bare metal" : "virtual";
}

/* The experiments that the probe says it skipped, in whole or in part. */
static void add_skipped(cJSON *row, const Results *results) {
  bool skipped[EXPERIMENT_UNKNOWN] = {0};
  const cJSON *entries = cJSON_GetObjectItem(results->root, "skipped");
  const cJSON *entry;
  cJSON_ArrayForEach (entry, entries) {
    int experiment = find_word(experiment_names, json_text(entry, "experiment", ""));
    if (experiment >= 0) skipped[experiment] = true;
  }
  /* ring-free only stands in for ring, so it is not missed where ring ran. */
  if (!skipped[EXPERIMENT_RING]) skipped[EXPERIMENT_RING_FREE] = false;

  cJSON *names = cJSON_AddArrayToObject(row, "skipped");
  for (size_t i = 0; i < COUNT(skipped); i++)
    if (skipped[i]) cJSON_AddItemToArray(names, cJSON_CreateString(experiment_names[i]));
}

/* A row is kept for every file, so its texts must stay small. The cut falls between characters. */
static void add_short_text(cJSON *row, const char *key, const char *text) {
  enum { MAX_TEXT_BYTES = 200 };
  size_t length = strnlen(text, MAX_TEXT_BYTES);
  while (length > 0 && continues_character(text[length])) length--;
  Text copy = {0};
  text_add_bytes(&copy, text, length);
  json_add_text(row, key, &copy);
}

/* The problem is "" for a file that was read. */
static Submission *add_submission(Class *class, const char *path, const char *problem,
                                  const Results *results) {
  bool rejected = *problem != '\0';
  cJSON *row = cJSON_CreateObject();
  Submission submission = {.row = row, .counted = !rejected};
  cJSON_AddStringToObject(row, "path", path);
  cJSON_AddStringToObject(row, "status", rejected ? "rejected" : "ok");
  cJSON_AddStringToObject(row, "problem", problem);
  cJSON_AddStringToObject(row, "same_samples_as", "");
  add_short_text(row, "label", results_label(results));
  add_short_text(row, "cpu", json_text(results->machine, "cpu", ""));
  add_short_text(row, "os", json_text(results->machine, "os", ""));
  add_short_text(row, "arch", json_text(results->machine, "arch", ""));
  cJSON_AddStringToObject(row, "platform", rejected ? "" : platform_of(results));
  add_headlines(&submission, results);
  add_skipped(row, results);
  json_add_finite(row, "noise", round_figure(results_noise(results)));
  APPEND(class->submissions, class->count, submission);
  return &class->submissions[class->count - 1];
}

/* A rejected file gets the row of an empty one, so that every row has every field. */
const cJSON *class_reject(Class *class, const char *path, const char *problem) {
  Results nothing = {.line_bytes = 1};
  return add_submission(class, path, problem, &nothing)->row;
}

/* A sum over the rows, so that a copy is found whatever its label, its layout or their order. */
static uint64_t digest_of(const Results *results) {
  uint64_t digest = 0;
  for (size_t i = 0; i < results->count; i++) digest += scramble(results->measurements[i].digest);
  return digest;
}

static void replace_text(cJSON *row, const char *key, const char *text) {
  cJSON_ReplaceItemInObject(row, key, cJSON_CreateString(text));
}

/* Each names the other. An original with several copies names the first. */
static void mark_copy(Submission *copy, Submission *original) {
  copy->counted = false;
  replace_text(copy->row, "status", "duplicate");
  replace_text(copy->row, "same_samples_as", json_text(original->row, "path", ""));
  bool first_copy = *json_text(original->row, "same_samples_as", "") == '\0';
  if (first_copy) replace_text(original->row, "same_samples_as", json_text(copy->row, "path", ""));
}

const cJSON *class_add(Class *class, const char *path, const char *text, size_t length) {
  Error error;
  if (class->count >= CLASS_MAX_FILES) {
    error_set(&error, "past the limit of %s files", format_number(CLASS_MAX_FILES).text);
    return class_reject(class, path, error.message);
  }
  Results results;
  if (!results_read(text, length, &results, &error))
    return class_reject(class, path, error.message);
  Submission *added = add_submission(class, path, "", &results);
  added->digest = digest_of(&results);
  results_free(&results);

  for (Submission *earlier = class->submissions; earlier < added; earlier++)
    if (earlier->counted && earlier->digest == added->digest) mark_copy(added, earlier);
  return added->row;
}

void class_free(Class *class) {
  for (size_t i = 0; i < class->count; i++) cJSON_Delete(class->submissions[i].row);
  free(class->submissions);
  *class = (Class){0};
}

/* Groups of machines, and how each figure is spread within a group. */

typedef struct {
  const char *by; /* A field of the rows, or "all". */
  const char *name;
} Group;

static const Group groups[] = {
    {"all", "all"},          {"platform", "virtual"}, {"platform", "bare metal"},
    {"platform", "unknown"}, {"arch", "x86-64"},      {"arch", "arm64"},
    {"arch", "other"},
};

static bool is_member(const Submission *submission, Group group) {
  if (!submission->counted) return false;
  if (strcmp(group.by, "all") == 0) return true;
  const char *name = json_text(submission->row, group.by, "");
  if (strcmp(group.by, "arch") == 0 && find_word(WORDS("x86-64", "arm64"), name) < 0)
    name = "other";
  return strcasecmp(name, group.name) == 0;
}

static void add_distribution(cJSON *json, const Submission *const *members, size_t count,
                             int headline) {
  double *values = NULL;
  size_t known = 0;
  for (size_t i = 0; i < count; i++) {
    double value = members[i]->figures[headline];
    if (!isnan(value)) APPEND(values, known, value);
  }
  Summary summary = {.min = NAN, .q1 = NAN, .median = NAN, .q3 = NAN, .max = NAN};
  if (known > 0) summary = summarize(values, known);
  free(values);

  cJSON_AddNumberToObject(json, "count", (double)known);
  json_add_finite(json, "min", round_figure(summary.min));
  json_add_finite(json, "q1", round_figure(summary.q1));
  json_add_finite(json, "median", round_figure(summary.median));
  json_add_finite(json, "q3", round_figure(summary.q3));
  json_add_finite(json, "max", round_figure(summary.max));
}

/* A group with no members is left out. */
static void add_group(cJSON *list, const Class *class, Group group) {
  const Submission **members = allocate(class->count, sizeof(const Submission *));
  size_t count = 0;
  for (size_t i = 0; i < class->count; i++) {
    if (!is_member(&class->submissions[i], group)) continue;
    members[count] = &class->submissions[i];
    count++;
  }
  if (count > 0) {
    cJSON *json = json_append_object(list);
    PUT(json, {"by", .text = group.by}, {"name", .text = group.name}, {"count", (double)count});
    cJSON *figures = cJSON_AddObjectToObject(json, "figures");
    for (int i = 0; i < HEADLINES; i++)
      add_distribution(cJSON_AddObjectToObject(figures, headlines[i].name), members, count, i);
  }
  free(members);
}

/* Output. */

cJSON *class_json(const Class *class) {
  cJSON *json = cJSON_CreateObject();
  cJSON *figures = cJSON_AddArrayToObject(json, "figures");
  for (int i = 0; i < HEADLINES; i++)
    PUT(json_append_object(figures), {"name", .text = headlines[i].name},
        {"title", .text = headlines[i].title}, {"unit", .text = headlines[i].unit});

  cJSON *rows = cJSON_AddArrayToObject(json, "submissions");
  for (size_t i = 0; i < class->count; i++)
    cJSON_AddItemToArray(rows, cJSON_Duplicate(class->submissions[i].row, true));

  cJSON *list = cJSON_AddArrayToObject(json, "groups");
  for (size_t i = 0; i < COUNT(groups); i++) add_group(list, class, groups[i]);
  return json;
}

static const char *const text_columns[] = {"path", "status", "problem", "same_samples_as", "label",
                                           "cpu",  "os",     "arch",    "platform",        NULL};

/* One cell, with spaces between the names. */
static void csv_names(Text *csv, const cJSON *names) {
  Text cell = {0};
  const cJSON *name;
  cJSON_ArrayForEach (name, names) {
    if (cell.length > 0) text_add(&cell, " ");
    text_add(&cell, "%s", name->valuestring);
  }
  char *text = text_take(&cell);
  csv_text(csv, text);
  free(text);
}

static void csv_submission(Text *csv, const Submission *submission) {
  const cJSON *row = submission->row;
  for (const char *const *key = text_columns; *key; key++)
    csv_value(csv, cJSON_GetObjectItem(row, *key));
  for (int i = 0; i < HEADLINES; i++) csv_number(csv, submission->figures[i]);
  csv_names(csv, cJSON_GetObjectItem(row, "skipped"));
  csv_value(csv, cJSON_GetObjectItem(row, "noise"));
  csv_end_row(csv);
}

char *class_csv(const Class *class) {
  Text csv = {0};
  csv_words(&csv, text_columns);
  for (int i = 0; i < HEADLINES; i++) csv_text(&csv, headlines[i].name);
  csv_words(&csv, WORDS("skipped", "noise"));
  csv_end_row(&csv);
  for (size_t i = 0; i < class->count; i++) csv_submission(&csv, &class->submissions[i]);
  return text_take(&csv);
}
