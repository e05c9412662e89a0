/* The way that vmstat and dstat print: a header, a first row that stands for no interval, and then
 * a row for each interval, with the header again whenever it scrolls off the screen.
 *
 * The first row is meant to be an average since boot, but procps divides its `cs` by the ticks of
 * all CPUs instead of by the seconds. No figure is taken from it. */
#pragma once

#include "core/explain/tools/intervals.h"

typedef struct {
  /* Each may split the line again. read_header leaves the layout alone unless it succeeds. */
  bool (*read_header)(Line *line, Layout *layout);
  bool (*read_row)(Line *line, const Layout *layout, Row *row);
} Scrolling;

void scrolling_cut(const Scrolling *table, Span paste, Cuts *cuts);

/* False unless most rows are whole. */
bool scrolling_read(const Scrolling *table, const Report *report, bool skip_first_row,
                    Evidence *evidence);
