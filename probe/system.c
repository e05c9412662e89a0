#include "probe/system.h"

#include "probe/clock.h"
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif
#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

FirstLine first_line(const char *path) {
  FirstLine line = {{0}};
  FILE *file = fopen(path, "r");
  if (!file) return line;
  if (fgets(line.text, sizeof line.text, file)) line.text[strcspn(line.text, "\n")] = '\0';
  fclose(file);
  return line;
}

static void add_if_known(cJSON *object, const char *key, const char *text) {
  if (text && *text) cJSON_AddStringToObject(object, key, text);
}

static int wsl_version(const char *release) {
  if (strstr(release, "microsoft") || strstr(release, "WSL2")) return 2;
  return strstr(release, "Microsoft") ? 1 : 0;
}

bool system_is_wsl(void) {
  struct utsname names;
  return uname(&names) == 0 && wsl_version(names.release);
}

static void describe_release(cJSON *machine, const char *release) {
  /* What follows the number is chosen by whoever built the kernel, and may name them. */
  char number[32];
  if (sscanf(release, "%31[0-9.]", number) == 1) cJSON_AddStringToObject(machine, "kernel", number);
  if (wsl_version(release)) cJSON_AddNumberToObject(machine, "wsl", wsl_version(release));
}

__attribute__((unused)) static const char *hypervisor_named(const char *signature) {
  static const char *const names[][2] = {{"KVM", "KVM"},
                                         {"Microsoft Hv", "Hyper-V"},
                                         {"VMware", "VMware"},
                                         {"Xen", "Xen"},
                                         {"VBox", "VirtualBox"},
                                         {"TCG", "QEMU"},
                                         {"QEMU", "QEMU"},
                                         {"Parallels", "Parallels"},
                                         {"Virtual Machine", "Hyper-V"},
                                         {"Apple Virtualization", "Apple"},
                                         {"Google Compute", "KVM"}};
  for (size_t i = 0; i < COUNT(names); i++)
    if (strstr(signature, names[i][0])) return names[i][1];
  return NULL;
}

#ifdef __x86_64__
static void describe_processor(cJSON *machine) {
  enum { HAS_PCID = 17, HAS_HYPERVISOR = 31 };
  unsigned eax, ebx, features, edx, signature[4] = {0};
  __cpuid(1, eax, ebx, features, edx);
  __cpuid(0x40000000, eax, signature[0], signature[1], signature[2]);
  const char *name = hypervisor_named((const char *)signature);
  if (!name) name = "unknown";
  cJSON_AddStringToObject(machine, "arch", "x86-64");
  cJSON_AddStringToObject(machine, "hypervisor", features >> HAS_HYPERVISOR & 1 ? name : "none");
  bool pcid = features >> HAS_PCID & 1;
  /* Linux takes the flag off its own list when it leaves the feature off. */
  FILE *file = fopen("/proc/cpuinfo", "r");
  if (file) {
    char word[64];
    for (pcid = false; !pcid && fscanf(file, "%63s", word) == 1;) pcid = strcmp(word, "pcid") == 0;
    fclose(file);
  }
  cJSON_AddStringToObject(machine, "tlb_tagging", pcid ? "pcid" : "none");
}
#else
static void describe_processor(cJSON *machine) {
#ifdef __aarch64__
  cJSON_AddStringToObject(machine, "arch", "arm64");
  cJSON_AddStringToObject(machine, "tlb_tagging", "asid");
#else
  struct utsname names;
  if (uname(&names) == 0) cJSON_AddStringToObject(machine, "arch", names.machine);
#endif
#ifdef __APPLE__
  int guest;
  size_t size = sizeof guest;
  if (sysctlbyname("kern.hv_vmm_present", &guest, &size, NULL, 0) == 0)
    cJSON_AddStringToObject(machine, "hypervisor", guest ? "unknown" : "none");
#else
  const char *name = hypervisor_named(first_line("/sys/class/dmi/id/product_name").text);
  add_if_known(machine, "hypervisor", name);
#endif
}
#endif

static void describe_mitigations(cJSON *machine) {
  glob_t files;
  if (glob("/sys/devices/system/cpu/vulnerabilities/*", 0, NULL, &files) != 0) return;
  cJSON *mitigations = cJSON_AddObjectToObject(machine, "mitigations");
  for (char **path = files.gl_pathv; *path; path++) {
    FirstLine state = first_line(*path);
    if (strcmp(state.text, "Not affected") != 0)
      add_if_known(mitigations, strrchr(*path, '/') + 1, state.text);
  }
  globfree(&files);
}

int64_t smallest_step_ns(clockid_t clock) {
  enum { TRIES = 50 };
  int64_t smallest_ns = INT64_MAX;
  for (int i = 0; i < TRIES; i++) {
    int64_t start_ns = read_clock_ns(clock);
    int64_t step_ns = 0;
    while (step_ns == 0) step_ns = read_clock_ns(clock) - start_ns;
    smallest_ns = MIN(smallest_ns, step_ns);
  }
  return smallest_ns;
}

void system_describe(cJSON *machine, unsigned home_cpu) {
  struct utsname names;
  if (uname(&names) == 0) {
    add_if_known(machine, "os", strcmp(names.sysname, "Darwin") == 0 ? "macOS" : names.sysname);
    describe_release(machine, names.release);
  }
  describe_processor(machine);
  cJSON_AddNumberToObject(machine, "page_bytes", (double)sysconf(_SC_PAGESIZE));
  char setting[16], path[80];
  FirstLine settings = first_line("/sys/kernel/mm/transparent_hugepage/enabled");
  const char *chosen = strchr(settings.text, '[');
  if (chosen && sscanf(chosen, "[%15[a-z]", setting) == 1)
    cJSON_AddStringToObject(machine, "huge_pages", setting);
  snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%u/cpufreq/scaling_governor", home_cpu);
  add_if_known(machine, "governor", first_line(path).text);
  cJSON_AddStringToObject(machine, "clock", WALL_CLOCK_NAME);
  cJSON_AddNumberToObject(machine, "clock_resolution_ns", (double)smallest_step_ns(WALL_CLOCK));
  describe_mitigations(machine);
}

Activity system_activity(void) {
  Activity activity = {0};
  if (getloadavg(&activity.load, 1) != 1) activity.load = -1;
  FirstLine line = first_line("/proc/stat");
  char *field = line.text + strcspn(line.text, " ");
  for (int column = 0; column < 8; column++) { /* The eighth is steal time. */
    activity.stolen_ticks = strtod(field, &field);
    activity.total_ticks += activity.stolen_ticks;
  }
  return activity;
}

void system_describe_activity(cJSON *run, Activity start, Activity end) {
  cJSON_AddNumberToObject(run, "nice", getpriority(PRIO_PROCESS, 0));
  if (start.load >= 0 && end.load >= 0) {
    cJSON_AddNumberToObject(run, "load_start", round(start.load * 100) / 100);
    cJSON_AddNumberToObject(run, "load_end", round(end.load * 100) / 100);
  }
  double ticks = end.total_ticks - start.total_ticks,
         stolen = end.stolen_ticks - start.stolen_ticks;
  if (ticks > 0 && stolen >= 0)
    cJSON_AddNumberToObject(run, "steal_fraction", round(stolen / ticks * 1e4) / 1e4);
}

Switches process_switches(void) {
  struct rusage usage = {0};
  getrusage(RUSAGE_SELF, &usage);
  return (Switches){usage.ru_nvcsw, usage.ru_nivcsw};
}

bool system_counts_switches(void) {
  sleep_briefly(1000000);
  Switches switches = process_switches();
  return switches.voluntary + switches.involuntary > 0;
}
