#include "core/explain/other_tools.h"

#include "core/explain/commands.h"

typedef struct {
  const char *what;
  const char *const *marks;
  const char *instead;
} OtherTool;

/* Tools that have no reader. Their marks are distinctive enough to be trusted in any paste. */
static const OtherTool unread_tools[] = {
    {"PowerShell's Get-Counter", WORDS("countersamples", "cookedvalue"), WINDOWS_WATCH_MACHINE},
    {"macOS top", WORDS("physmem:", "sharedlibs:"), MACOS_TIME_COMMAND},
    {"macOS vm_stat", WORDS("mach virtual memory"), MACOS_TIME_COMMAND},
    {"atop", WORDS("atop - ", "cpl | avg1", "prc | sys"), WATCH_MACHINE},
    {"htop", WORDS("swp[", "mem[|"), WATCH_MACHINE},
    {"glances", WORDS("ctx_sw"), WATCH_MACHINE},
    {"FreeBSD top", WORDS("vcsw  ivcsw"), WATCH_MACHINE},
    {"top", WORDS("%cpu(s)", "%us,", "%cpu0", "%mem     time+", "%mem    time+"), WATCH_MACHINE},
    {"ps", WORDS("%cpu %mem    vsz", "stime tty"), WATCH_EVERY_THREAD},
    {"iostat", WORDS("avg-cpu:"), WATCH_MACHINE},
    {"Solaris mpstat", WORDS("icsw migr"), WATCH_MACHINE},
    {"Solaris prstat", WORDS("vcx icx"), WATCH_MACHINE},
    {"collectl", WORDS("ctxsw kbread", "inter  ctxsw"), WATCH_MACHINE},
    {"nmon", WORDS("pswitch"), WATCH_MACHINE},
    {"a Prometheus exporter", WORDS("context_switches_total", "cpu_cfs_throttled"), WATCH_MACHINE},
    {"docker stats", WORDS("mem usage / limit"), READ_CPU_STAT},
    {"kubectl top", WORDS("cpu(cores)"), READ_CPU_STAT},
    {"strace", WORDS("usecs/call", "futex(0x", "epoll_wait(", "epoll_pwait("), COUNT_COMMAND},
    {"perf sched timehist", WORDS("sch delay", "sched-in"), "sudo perf sched latency"},
    {"perf report or perf top", WORDS("shared object", "event count (approx"), COUNT_COMMAND},
    {"a scheduler trace", WORDS("sched_switch: ", "prev_comm="), WATCH_EVERY_THREAD},
    {"runqlat or cpudist", WORDS(": count     distribution", "@usecs:"), WATCH_EVERY_THREAD},
    {"cyclictest", WORDS(") p:"), WATCH_EVERY_THREAD},
    {"hackbench or perf bench sched messaging",
     WORDS("sender and receiver", "each sender will pass"), "perf bench sched pipe"},
    {"UnixBench", WORDS("pipe-based context switching"), "perf bench sched pipe"},
    {"stress-ng", WORDS("bogo ops"), COUNT_COMMAND},
    {"sysbench", WORDS("threads fairness"), COUNT_COMMAND},
    {"hyperfine", WORDS("time (mean "), COUNT_COMMAND},
    {"getrusage", WORDS("ru_nvcsw", "ru_nivcsw"), COUNT_COMMAND},
    {"psutil", WORDS("pctxsw(", "ctx_switches="), WATCH_ITS_THREADS},
    {"/proc/interrupts", WORDS("rescheduling interrupts", "local timer interrupts"), WATCH_MACHINE},
    {"/proc/softirqs", WORDS("net_rx:"), WATCH_MACHINE},
    {"/proc/schedstat", WORDS("\ndomain0 "), WATCH_MACHINE},
    {"the scheduler's debug file", WORDS("cfs_rq["), WATCH_MACHINE},
    {"free", WORDS("shared  buff/cache", "shared    buffers"), WATCH_MACHINE},
};

/* Known tools run with the wrong options or cut short, and weaker guesses. These marks also occur
 * in good reports, so they count only once every reader has found nothing. */
static const OtherTool near_misses[] = {
    {"perf stat output", WORDS("task-clock", "seconds time elapsed"), PERF_STAT_COMMAND},
    {"typeperf output", WORDS("(pdh-"), WINDOWS_WATCH_MACHINE},
    {"dstat output", WORDS("usr sys idl"), "dstat -cgyp 1 10"},
    {"pidstat output", WORDS("%cpu   cpu", "kb_rd/s", "minflt/s"), WATCH_EVERY_THREAD},
    {"mpstat output", WORDS("%irq"), WATCH_MACHINE},
    {"sar output", WORDS("proc/s", "%idle", "runq-sz", "pswpin/s"), "sar -wuqW 1 10"},
    {"output of pidstat or another sysstat tool", WORDS(" cpu)", "%usr"), WATCH_EVERY_THREAD},
    {"GNU time's short report", WORDS("maxresident"), TIME_COMMAND},
    {"part of GNU time's report", WORDS("command being timed", "time (seconds):"), TIME_COMMAND},
    {"part of /proc/PID/status", WORDS("tgid:"), READ_STATUS_FILES},
    {"part of /proc/PID/sched", WORDS("#threads:"), "cat /proc/PID/task/*/sched"},
    {"a cgroup's cpu.stat with no quota set", WORDS("usage_usec"), WATCH_EVERY_THREAD},
    {"lscpu output", WORDS("per core:"), WATCH_MACHINE},
    {"top or uptime output", WORDS("load average"), WATCH_MACHINE},
    {"part of /proc/stat", WORDS("cpu0 "), READ_STAT_TWICE},
    {"the shell's time report", WORDS("\nsys\t", "\nsys ", "s system "), COUNT_COMMAND},
    {"time's short report", WORDS(" real "), MACOS_TIME_COMMAND},
};

static const OtherTool *find_marked(Span paste, const OtherTool *others, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (span_has_any(paste, others[i].marks)) return &others[i];
  return NULL;
}

void name_other_tool(Span paste, Error *error) {
  const OtherTool *unread = find_marked(paste, unread_tools, COUNT(unread_tools));
  const OtherTool *other = unread ? unread : find_marked(paste, near_misses, COUNT(near_misses));
  if (other) {
    error_set(error, "no count of switches can be read from what looks like %s%s. Run instead: %s",
              unread ? "output from " : "", other->what, other->instead);
    return;
  }
  bool empty = span_is_empty(span_trim(paste, " \t\n"));
  error_set(error,
            "%s. Run one of these and give its whole output, headers too: " WATCH_MACHINE
            " (the machine), " WATCH_EVERY_THREAD " (each thread), " TIME_COMMAND
            " (one program; -l on macOS)",
            empty ? "the input is empty" : "no context-switch counter was recognised here");
}

/* There are many marks to seek, and a paste that goes on for longer is one tool's log. */
void note_other_tools(Span paste, Warnings *unread) {
  enum { SEARCHED_BYTES = 64 * KIB };
  paste.end = MIN(paste.end, SEARCHED_BYTES);
  for (size_t i = 0; i < COUNT(unread_tools); i++)
    if (span_has_any(paste, unread_tools[i].marks))
      warnings_add(unread, "What looks like output from %s was not read.", unread_tools[i].what);
}
