/* The first stage: cutting a paste into reports.
 *
 * A report is what one tool printed on one run. Each tool cuts the paste for itself, and a report
 * reaches to where the same tool's next one starts. Reports of different tools may therefore
 * overlap, as they do when `time` runs `perf stat` and both write to one terminal. */
#pragma once

#include "core/explain/paste.h"

enum { MAX_REPORTS = 2000 };

typedef struct Tool Tool;

typedef struct {
  const Tool *tool;
  Span text;
  Span header;  /* If the report is one row of a table, the lines that name its columns. */
  Span command; /* The line that ran the tool, if the paste shows it. */
  Span title;   /* The heading or prompt above it, if there is one. */
} Report;

typedef struct {
  Report *reports;
  size_t count;
  const Tool *tool; /* The one that is cutting. */
  Span header;      /* It may set this, for the reports that follow. */
  bool too_many;
} Cuts;

/* Gives the reports in the order in which they start. The caller frees `reports`. */
bool cut_paste(const Paste *paste, Cuts *cuts, Error *error);

void cut_at(Cuts *cuts, Span first_line);

/* Cuts for a tool that prints these labels once in each report, in this order. */
void cut_at_labels(Span paste, Cuts *cuts, const char *const *labels);
