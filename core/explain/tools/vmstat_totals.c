/* vmstat -s, in English, which gives totals since boot.
 *
 *       521989 CPU context switches */
#include "core/explain/tool.h"

#define LABEL "cpu context switches"

static void cut(Span paste, Cuts *cuts) { cut_at_labels(paste, cuts, WORDS(LABEL)); }

static bool read_report(const Report *report, Evidence *evidence, Error *error) {
  (void)error;
  Line line = {.rest = report->text};
  line_next(&line);
  evidence->switches = read_count(word_before(&line, LABEL).text);
  evidence->scope = SCOPE_MACHINE;
  evidence->limits |= LIMIT_SINCE_BOOT;
  add_basis(evidence, "counting from boot");
  return evidence->switches >= 0;
}

const Tool vmstat_totals_tool = {.format = "vmstat",
                                 .name = "vmstat -s",
                                 .marks = WORDS(LABEL),
                                 .cut = cut,
                                 .read = read_report};
