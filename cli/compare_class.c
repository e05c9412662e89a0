/* A class's files against each other, for the terminal. */
#include "cli/compare_text.h"

#include "cli/table.h"
#include <stdio.h>
#include <string.h>

static int widest(const cJSON *rows, const char *key, int least) {
  enum { WIDEST_COLUMN = 48 };
  int width = least;
  const cJSON *row;
  cJSON_ArrayForEach (row, rows)
    width = MAX(width, (int)strnlen(json_text(row, key, ""), WIDEST_COLUMN));
  return width;
}

static void begin_clause(Text *note, const char *words) {
  text_add(note, "%s%s", note->length > 0 ? "; " : "", words);
}

/* The caller frees it. */
static char *note_on(const cJSON *row) {
  Text note = {0};
  if (*json_text(row, "disturbance", "")) begin_clause(&note, "disturbed");
  const char *twin = json_text(row, "same_samples_as", "");
  if (*twin) {
    begin_clause(&note, "same samples as ");
    text_add(&note, "%s", twin);
  }
  const cJSON *skipped = cJSON_GetObjectItem(row, "skipped");
  if (cJSON_GetArraySize(skipped) > 0) begin_clause(&note, "skipped ");
  const cJSON *name;
  cJSON_ArrayForEach (name, skipped)
    text_add(&note, "%s%s", name->valuestring, name->next ? ", " : "");
  return text_take(&note);
}

static void print_submission(const cJSON *row, const int *widths) {
  const char *path = json_text(row, "path", "");
  if (*json_text(row, "problem", "")) {
    print_row(WORDS(path, "rejected"), widths);
    return;
  }
  const cJSON *figures = cJSON_GetObjectItem(row, "figures");
  char *note = note_on(row);
  print_row(WORDS(path, json_text(row, "label", ""), json_text(row, "platform", ""),
                  json_text(row, "arch", ""), time_or_dash(json_value(figures, "syscall_ns")).text,
                  time_or_dash(json_value(figures, "process_handoff_ns")).text,
                  time_or_dash(json_value(figures, "cross_core_round_trip_ns")).text,
                  percent_or_dash(json_value(row, "noise")).text, note),
            widths);
  free(note);
}

static void print_submissions(const cJSON *rows) {
  const int widths[] = {
      -widest(rows, "path", 4), -widest(rows, "label", 5), -10, -6, 9, 9, 9, 6, -1};
  print_row(WORDS("File", "Label", "Platform", "Arch", "Syscall", "Hand-off", "Two cores", "Noise"),
            widths);
  const cJSON *row;
  cJSON_ArrayForEach (row, rows) print_submission(row, widths);
  puts("\n  A hand-off is between processes on one core. Two cores is a whole round trip.");
}

static const int group_widths[] = {-26, 5, 9, 9, 9, 9, 9};

static void print_spread(const cJSON *figure, const cJSON *spread) {
  bool timed = strcmp(json_text(figure, "unit", ""), "ns") == 0;
  Label (*format)(double) = timed ? format_time : format_number;
  print_row(WORDS(json_text(figure, "title", ""), format_number(json_value(spread, "count")).text,
                  format(json_value(spread, "min")).text, format(json_value(spread, "q1")).text,
                  format(json_value(spread, "median")).text, format(json_value(spread, "q3")).text,
                  format(json_value(spread, "max")).text),
            group_widths);
}

static void print_group(const cJSON *group, const cJSON *figures) {
  const char *by = json_text(group, "by", "");
  if (strcmp(by, "all") == 0)
    puts("\nAll machines, without copies");
  else
    printf("\nBy %s: %s\n", by, json_text(group, "name", ""));
  print_row(WORDS("", "files", "least", "q1", "median", "q3", "most"), group_widths);
  const cJSON *spreads = cJSON_GetObjectItem(group, "figures");
  const cJSON *figure;
  cJSON_ArrayForEach (figure, figures) {
    const cJSON *spread = cJSON_GetObjectItem(spreads, json_text(figure, "name", ""));
    if (json_value(spread, "count") > 0) print_spread(figure, spread);
  }
}

/* The first group holds everyone. Another that does so too would only repeat it. */
void print_class(const cJSON *class) {
  print_submissions(cJSON_GetObjectItem(class, "submissions"));
  const cJSON *everyone = cJSON_GetArrayItem(cJSON_GetObjectItem(class, "groups"), 0);
  for (const cJSON *group = everyone; group; group = group->next)
    if (group == everyone || json_value(group, "count") < json_value(everyone, "count"))
      print_group(group, cJSON_GetObjectItem(class, "figures"));
}
