/* Writing a set of problems (core/problems/set.h) with its key, for people and for course sites. */
#pragma once

#include "core/util/json.h"

typedef struct {
  const char *name;
  void (*write)(const cJSON *set, Text *file);
  bool is_binary;
} ProblemFormat;

extern const ProblemFormat problem_formats[]; /* The first is plain text. */

/* By name: text, json, csv, moodle or qti. */
const ProblemFormat *problem_format_find(const char *name, Error *error);

void moodle_write(const cJSON *set, Text *file);
void qti_write(const cJSON *set, Text *file);
