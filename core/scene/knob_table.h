/* A knob whose value is a small table of numbers, such as a list of jobs.
 *
 * Like any knob it has one value, so the table is written as a line of text. Commas part the rows.
 * A row gives a column's name and then its number, and leaves out those that have their default:
 *
 *   run 8, run 4 at 1, run 9 at 2 priority 1
 *
 * Rows are lettered from A. A figure shows the knob as a table, and templates see it as a list. */
#pragma once

#include "core/util/json.h"

/* Each takes the knob's declaration. The rest want one that has passed the check. */
bool knob_table_check(const cJSON *knob, Error *error);

/* A list of objects, each with its `name` and a number for every column. */
cJSON *knob_table_rows(const cJSON *knob, const char *text, Error *error);

/* What a figure needs to show it. `values` are those of all the knobs. */
cJSON *knob_table_describe(const cJSON *knob, const char *text, const cJSON *values);
