/* Writing CSV that a spreadsheet opens without running anything.
 *
 * Start from an empty Text, add each row's cells from left to right, and end the row. Cells are
 * quoted as RFC 4180 says. Labels and file names come from strangers, so text that a spreadsheet
 * would take for a formula gets an apostrophe before it, and control characters become spaces. */
#pragma once

#include "core/util/json.h"

void csv_text(Text *csv, const char *text);
void csv_number(Text *csv, double value);      /* Blank if it is not finite. */
void csv_value(Text *csv, const cJSON *value); /* Blank for NULL, null, a list or an object. */
void csv_words(Text *csv, const char *const *words); /* A cell for each, up to a NULL. */

/* A row must have at least one cell. A line feed suits a terminal and its tools, and CRLF is what
 * the RFC asks for. */
void csv_end_row(Text *csv);
void csv_end_row_crlf(Text *csv);

/* A copy with spaces for control characters, fit for a cell of any table. The caller frees it. */
char *on_one_line(const char *text);
