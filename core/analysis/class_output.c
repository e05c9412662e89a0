/* A class as JSON and as CSV, with what can only be seen across its files: copies, and the spread
 * of each figure. */
#include "core/analysis/class.h"

#include "core/formats/csv.h"
#include <math.h>
#include <string.h>
#include <strings.h>

/* The first other file with the same samples, or NULL. */
static const Submission *find_twin(const Class *class, const Submission *submission) {
  if (submission->rejected) return NULL;
  for (size_t i = 0; i < class->count; i++) {
    const Submission *other = &class->submissions[i];
    if (other != submission && !other->rejected && other->digest == submission->digest)
      return other;
  }
  return NULL;
}

/* Files with the same samples name each other. Nothing says which is the original, but only the
 * first is counted. The caller deletes the row. */
static cJSON *row_of(const Class *class, const Submission *submission) {
  cJSON *row = cJSON_Duplicate(submission->row, true);
  const Submission *twin = find_twin(class, submission);
  if (!twin) return row;
  cJSON_ReplaceItemInObject(row, "same_samples_as", cJSON_CreateString(twin->path));
  if (twin < submission) cJSON_ReplaceItemInObject(row, "status", cJSON_CreateString("duplicate"));
  return row;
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

/* A disturbed file counts too, for the figures that it still has. */
static bool is_member(const cJSON *row, Group group) {
  if (find_word(WORDS("ok", "disturbed"), json_text(row, "status", "")) < 0) return false;
  if (strcmp(group.by, "all") == 0) return true;
  const char *name = json_text(row, group.by, "");
  if (strcmp(group.by, "arch") == 0 && find_word(WORDS("x86-64", "arm64"), name) < 0)
    name = "other";
  return strcasecmp(name, group.name) == 0;
}

bool class_group_has(const cJSON *group, const cJSON *submission) {
  return is_member(submission, (Group){json_text(group, "by", ""), json_text(group, "name", "")});
}

static void add_distribution(cJSON *json, const cJSON *const *members, size_t count,
                             const char *headline) {
  double *values = NULL;
  size_t known = 0;
  for (size_t i = 0; i < count; i++) {
    double value = json_value(cJSON_GetObjectItem(members[i], "figures"), headline);
    if (!isnan(value)) APPEND(values, known, value);
  }
  Summary summary = {.min = NAN, .q1 = NAN, .median = NAN, .q3 = NAN, .max = NAN};
  if (known > 0) summary = summarize(values, known);
  free(values);

  cJSON_AddNumberToObject(json, "count", (double)known);
  json_add_finite(json, "min", headline_round(summary.min));
  json_add_finite(json, "q1", headline_round(summary.q1));
  json_add_finite(json, "median", headline_round(summary.median));
  json_add_finite(json, "q3", headline_round(summary.q3));
  json_add_finite(json, "max", headline_round(summary.max));
}

/* A group with no members is left out. */
static void add_group(cJSON *list, const cJSON *rows, Group group) {
  const cJSON **members = allocate((size_t)cJSON_GetArraySize(rows), sizeof(const cJSON *));
  size_t count = 0;
  const cJSON *row;
  cJSON_ArrayForEach (row, rows) {
    if (!is_member(row, group)) continue;
    members[count] = row;
    count++;
  }
  if (count > 0) {
    cJSON *json = json_append_object(list);
    PUT(json, {"by", .text = group.by}, {"name", .text = group.name}, {"count", (double)count});
    cJSON *figures = cJSON_AddObjectToObject(json, "figures");
    for (int i = 0; i < HEADLINES; i++) {
      const char *name = headlines[i].name;
      add_distribution(cJSON_AddObjectToObject(figures, name), members, count, name);
    }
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
    cJSON_AddItemToArray(rows, row_of(class, &class->submissions[i]));

  cJSON *list = cJSON_AddArrayToObject(json, "groups");
  for (size_t i = 0; i < COUNT(groups); i++) add_group(list, rows, groups[i]);
  /* This is NULL, and so left out, if no file has been passed over. */
  cJSON_AddItemToObject(json, "passed_over", cJSON_Duplicate(class->passed_over, true));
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

static void csv_submission(Text *csv, const cJSON *row) {
  for (const char *const *key = text_columns; *key; key++)
    csv_value(csv, cJSON_GetObjectItem(row, *key));
  const cJSON *figures = cJSON_GetObjectItem(row, "figures");
  for (int i = 0; i < HEADLINES; i++) csv_number(csv, json_value(figures, headlines[i].name));
  csv_names(csv, cJSON_GetObjectItem(row, "skipped"));
  csv_value(csv, cJSON_GetObjectItem(row, "noise"));
  csv_value(csv, cJSON_GetObjectItem(row, "disturbance"));
  csv_end_row(csv);
}

char *class_csv(const Class *class) {
  Text csv = {0};
  csv_words(&csv, text_columns);
  for (int i = 0; i < HEADLINES; i++) csv_text(&csv, headlines[i].name);
  csv_words(&csv, WORDS("skipped", "noise", "disturbance"));
  csv_end_row(&csv);
  for (size_t i = 0; i < class->count; i++) {
    cJSON *row = row_of(class, &class->submissions[i]);
    csv_submission(&csv, row);
    cJSON_Delete(row);
  }
  return text_take(&csv);
}
