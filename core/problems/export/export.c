/* The table of formats, and those that need no file of their own. */
#include "core/problems/export/export.h"

#include "core/formats/csv.h"
#include "core/template/template.h"

static void add_line(Text *file, const char *indent, const char *words) {
  char *line = on_one_line(words);
  if (*line) text_add(file, "%s%s\n", indent, line);
  free(line);
}

/* The key follows all the questions, so that it can be cut off. */
static void write_text(const cJSON *set, Text *file) {
  const cJSON *problems = cJSON_GetObjectItem(set, "problems");
  const cJSON *problem;
  int number = 0;
  cJSON_ArrayForEach (problem, problems) {
    number++;
    text_add(file, "%d.", number);
    add_line(file, " ", json_text(problem, "question", ""));
    text_add(file, "\n");
  }
  text_add(file, "Key\n");
  number = 0;
  cJSON_ArrayForEach (problem, problems) {
    number++;
    text_add(file, "\n%d. %.15g", number, json_value(problem, "answer_value"));
    const char *unit = json_text(problem, "unit", "");
    if (*unit)
      add_line(file, *unit == '%' ? "" : " ", unit);
    else
      text_add(file, "\n");
    const cJSON *line;
    cJSON_ArrayForEach (line, cJSON_GetObjectItem(problem, "working"))
      add_line(file, "   ", line->valuestring);
  }
}

static void write_json(const cJSON *set, Text *file) {
  char *json = cJSON_Print(set);
  text_add(file, "%s\n", json);
  cJSON_free(json);
}

static void add_csv_row(Text *file, const cJSON *problem, int number) {
  csv_number(file, number);
  for (const char *const *key = WORDS("question", "answer_value", "unit", "tolerance", "answer");
       *key; key++)
    csv_value(file, cJSON_GetObjectItem(problem, *key));
  Text working = {0};
  text_add_joined(&working, cJSON_GetObjectItem(problem, "working"), " ");
  csv_text(file, working.data ? working.data : "");
  free(working.data);
  char *knobs = cJSON_PrintUnformatted(cJSON_GetObjectItem(problem, "knobs"));
  csv_text(file, knobs);
  cJSON_free(knobs);
  csv_end_row_crlf(file);
}

static void write_csv(const cJSON *set, Text *file) {
  csv_words(file, WORDS("number", "question", "answer_value", "unit", "tolerance", "answer",
                        "working", "knobs"));
  csv_end_row_crlf(file);
  int number = 0;
  const cJSON *problem;
  cJSON_ArrayForEach (problem, cJSON_GetObjectItem(set, "problems")) {
    number++;
    add_csv_row(file, problem, number);
  }
}

const ProblemFormat problem_formats[] = {
    {"text", write_text},
    {"json", write_json},
    {"csv", write_csv},
    {"moodle", moodle_write},
    {"qti", qti_write, .is_binary = true},
};

const ProblemFormat *problem_format_find(const char *name, Error *error) {
  const char *names[COUNT(problem_formats) + 1] = {0};
  for (size_t i = 0; i < COUNT(problem_formats); i++) names[i] = problem_formats[i].name;
  int index;
  return choose_word(names, name, &index, error) ? &problem_formats[index] : NULL;
}
