/* What sar, mpstat and pidstat share: the banner that opens a run, and the time on every line.
 *
 *   Linux 6.1.0 (box)   03/04/2025   _x86_64_   (4 CPU)
 *
 *   10:00:05 AM   ...
 *   Average:      ... */
#pragma once

#include "core/explain/tool.h"

double sysstat_banner_cpus(const Line *line); /* NAN if the line is no banner. */

/* The time that the line's first `words` words give, or "" if they say "Average" in any language.
 */
Label sysstat_time(const Line *line, int words);

/* Finds where runs start, for a cutter. Start from {0}, and show it every line that is no row. */
typedef struct {
  bool in_run;
  Span banner; /* The last one, if no table has come since. */
} SysstatRuns;

void sysstat_see_line(SysstatRuns *runs, const Line *line, const Cuts *cuts);

/* Call at each header. A run that has a banner is cut there, so that its report holds it. */
void sysstat_see_header(SysstatRuns *runs, const Line *header, Cuts *cuts);
