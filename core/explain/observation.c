#include "core/explain/observation.h"

#include <string.h>

/* Two tools that watch one run start and stop at slightly different moments. */
#define SAME_RUN_TOLERANCE 0.15

static bool is_of_machine(const Evidence *evidence) { return evidence->scope == SCOPE_MACHINE; }

static bool differ(double a, double b) { return fabs(a - b) > SAME_RUN_TOLERANCE * fmax(a, b); }

static bool disagree(const Evidence *a, const Evidence *b) {
  return differ(a->switches_per_s, b->switches_per_s) || differ(a->switches, b->switches);
}

static bool agree(const Evidence *a, const Evidence *b) {
  bool comparable =
      !isnan(a->switches_per_s + b->switches_per_s) || !isnan(a->switches + b->switches);
  return comparable && !disagree(a, b);
}

/* One tool asked the same question twice has watched two runs. So have two tools that counted the
 * same kind of thing, and got different answers. */
static bool are_separate_runs(const Evidence *a, const Evidence *b) {
  if (evidence_counts_switches(a) != evidence_counts_switches(b)) return false;
  if (strcmp(a->tool, b->tool) == 0) return true;
  return is_of_machine(a) == is_of_machine(b) && disagree(a, b);
}

static bool only_supports(const Evidence *reports, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!reports[i].only_supports) return false;
  return true;
}

static bool fits_run(const Evidence *run, size_t count, const Evidence *report) {
  if (only_supports(run, count)) return true; /* There is no run yet for it to differ from. */
  for (size_t i = 0; i < count; i++)
    if (are_separate_runs(&run[i], report)) return false;
  return true;
}

/* Reports join a run until one cannot. After "vmstat, vmstat, pidstat", though, nothing says which
 * of the two runs pidstat watched, so it is not weighed with either. */
size_t count_reports_of_one_run(const Evidence *previous, const Evidence *reports, size_t count) {
  bool is_rerun = previous && !reports[0].only_supports && are_separate_runs(previous, &reports[0]);
  size_t taken = 1;
  for (; taken < count; taken++) {
    const Evidence *next = &reports[taken];
    if (!fits_run(reports, taken, next)) break;
    if (is_rerun && evidence_counts_switches(next)) break;
  }
  return taken;
}

/* A score for how much a report says about switching. */
static int worth(const Evidence *evidence) {
  if (evidence->switches_per_s >= 0 && !(evidence->limits & LIMIT_SINCE_BOOT)) return 4;
  if (evidence_counts_switches(evidence)) return 3;
  if (evidence->tool && !evidence->only_supports) return 2;
  return evidence->tool ? 1 : 0;
}

/* A machine makes all its tasks' switches and more, so of two rates the higher is the fuller. */
static bool says_more(const Evidence *a, const Evidence *b) {
  if (worth(a) != worth(b)) return worth(a) > worth(b);
  return a->switches_per_s > b->switches_per_s;
}

/* Starts from the report that says most about the machine, or about tasks. Another fills its gaps
 * only if it cannot be describing different switches. */
static Evidence combine(const Evidence *reports, size_t count, bool of_machine) {
  Evidence combined = evidence_empty();
  combined.scope = of_machine ? SCOPE_MACHINE : SCOPE_TASKS;
  for (size_t i = 0; i < count; i++)
    if (is_of_machine(&reports[i]) == of_machine && says_more(&reports[i], &combined))
      combined = reports[i];
  for (size_t i = 0; i < count; i++) {
    const Evidence *report = &reports[i];
    bool same_switches = !evidence_counts_switches(report) || agree(report, &combined);
    if (is_of_machine(report) == of_machine && same_switches) evidence_fill(&combined, report);
    evidence_fill_context(&combined, report);
    if (is_of_machine(report) == of_machine && !evidence_counts_switches(&combined))
      combined.limits |= report->limits; /* They say why there is no count. */
  }
  evidence_derive(&combined);
  return combined;
}

Observation observation_of(const Evidence *reports, size_t count) {
  Observation run = {.reports = reports, .count = count, .title = reports[0].title};
  run.machine = combine(reports, count, true);
  run.tasks = combine(reports, count, false);
  run.lead = says_more(&run.machine, &run.tasks) ? run.machine : run.tasks;
  return run;
}
