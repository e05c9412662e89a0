/* The conditions of a run: what machine it was, and what should make the reader trust the run less
 * or read it differently. Text from the file is cut to a length that suits one line. */
#include "core/report/charts.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A run is called disturbed past these. */
#define STEAL_FRACTION 0.02
#define NOISY_FRACTION 0.25

__attribute__((format(printf, 2, 3))) static void add_line(cJSON *list, const char *format, ...) {
  char line[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  cJSON_AddItemToArray(list, cJSON_CreateString(line));
}

static void add_platform(cJSON *facts, const char *hypervisor) {
  if (strcmp(hypervisor, "none") == 0)
    add_line(facts, "bare metal");
  else if (strcmp(hypervisor, "unknown") == 0)
    add_line(facts, "virtual machine");
  else if (*hypervisor)
    add_line(facts, "virtual machine (%.40s)", hypervisor);
}

cJSON *report_facts(const Results *results) {
  const cJSON *machine = results->machine;
  const cJSON *run = cJSON_GetObjectItem(results->root, "run");
  const char *cpu = json_text(machine, "cpu", NULL);
  const char *arch = json_text(machine, "arch", NULL);
  const char *os = json_text(machine, "os", NULL);
  const char *mode = json_text(run, "mode", NULL);
  double cpus = number_in(machine, "cpus");

  cJSON *facts = cJSON_CreateArray();
  if (cpu) add_line(facts, "%.100s", cpu);
  if (arch) add_line(facts, "%.40s", arch);
  if (cpus > 0) add_line(facts, "%s %s", format_number(cpus).text, cpus == 1 ? "CPU" : "CPUs");
  if (os) add_line(facts, "%.40s %.40s", os, json_text(machine, "kernel", ""));
  add_platform(facts, json_text(machine, "hypervisor", ""));
  if (mode) add_line(facts, "%.20s run", mode);
  return facts;
}

/* Something else was using the machine. */
static void warn_of_disturbance(cJSON *warnings, const Source *source) {
  double points = (double)source->count;
  double noisy = 0;
  for (size_t i = 0; i < source->count; i++)
    if (source->points[i].noisy) noisy++;
  if (noisy > NOISY_FRACTION * points)
    add_line(warnings,
             "%s of the points are noisy: their quartiles lie over a quarter of the median apart.",
             format_share(noisy, points).text);

  const cJSON *run = cJSON_GetObjectItem(source->results->root, "run");
  double steal = number_in(run, "steal_fraction");
  if (steal > STEAL_FRACTION)
    add_line(warnings, "The hypervisor took %s of the CPU time during the run.",
             format_percent(steal).text);

  double load = number_in(run, "load_start");
  if (load > number_in(source->results->machine, "cpus"))
    add_line(warnings, "The machine was busy when the run began, with a load average of %s.",
             format_number(load).text);
}

/* The machine is not the plain one that the charts' words suppose. */
static void warn_of_platform(cJSON *warnings, const cJSON *machine) {
  if (cJSON_IsFalse(cJSON_GetObjectItem(machine, "pinning")))
    add_line(warnings,
             "Tasks could not be pinned, so rings are predicted as a band, from one shared core to "
             "a core each.");
  if (number_in(machine, "wsl") > 0)
    add_line(
        warnings,
        "This ran under WSL, so it describes Linux inside Windows, not Windows's own scheduler.");
  const char *pair = json_text(machine, "pair", "");
  if (strcmp(pair, "smt") == 0)
    add_line(warnings,
             "The “two cores” here are two hardware threads of one core, which share its caches.");
  if (strcmp(pair, "hybrid") == 0)
    add_line(warnings, "The two cores here are of different kinds, one faster than the other.");
}

cJSON *report_warnings(const Source *source) {
  cJSON *warnings = cJSON_CreateArray();
  warn_of_disturbance(warnings, source);
  warn_of_platform(warnings, source->results->machine);
  return warnings;
}
