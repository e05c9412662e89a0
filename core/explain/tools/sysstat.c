#include "core/explain/tools/sysstat.h"

#include <string.h>

double sysstat_banner_cpus(const Line *line) {
  double cpus = read_digits(word_before(line, "cpu)").text);
  return cpus > 0 ? cpus : NAN;
}

/* A clock is one word with colons, or several words such as "10시 00분 01초". If a log has put its
 * own time in front, the last one is sysstat's. */
Label sysstat_time(const Line *line, int words) {
  Label time = {{0}};
  for (int i = 0; i < words; i++) {
    const char *word = line_word(line, i);
    if (strchr(word, ':')) time = (Label){{0}};
    if (word[0] >= '0' && word[0] <= '9')
      strncat(time.text, word, sizeof time.text - 1 - strlen(time.text));
  }
  return time;
}

void sysstat_see_line(SysstatRuns *runs, const Line *line, const Cuts *cuts) {
  if (line_has(line, "restart")) return; /* sar's log of a reboot gives the CPUs too. */
  if (sysstat_banner_cpus(line) > 0) {
    runs->in_run = false;
    runs->banner = line->span;
  } else if (line_runs(line, cuts->tool->command)) {
    *runs = (SysstatRuns){0};
  }
}

void sysstat_see_header(SysstatRuns *runs, const Line *header, Cuts *cuts) {
  if (runs->in_run) return;
  cut_at(cuts, span_is_empty(runs->banner) ? header->span : runs->banner);
  *runs = (SysstatRuns){.in_run = true};
}
