/* The machine and the mode of a run, in a few words each. Text from the file is cut to a length
 * that suits one line. */
#include "core/report/charts.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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
