/* switchlab explain: another tool's output, and what it means. */
#include "cli/explanation.h"

#include <string.h>

extern const Command explain_command;

static bool read_paste(const char *path, Reading *reading, Error *error) {
  Text text;
  if (!read_file(path, &text, error)) return false;
  bool was_read = reading_parse(text.data, text.length, reading, error);
  free(text.data);
  return was_read;
}

static int run_explain(int argc, char **argv) {
  ExplanationOptions options;
  int status = read_explanation_options(&explain_command, argc, argv, "", &options);
  if (status) return status;
  if (optind + 1 < argc) return report_usage(&explain_command, "give one file at a time");

  const char *path = argv[optind];
  Reading reading;
  Error error;
  if (!read_paste(path, &reading, &error))
    return report_failure("%s: %s", strcmp(path, "-") == 0 ? "standard input" : path,
                          error.message);
  print_explanation(stdout, &reading, &options);
  reading_free(&reading);
  return EXIT_SUCCESS;
}

const Command explain_command = {
    .name = "explain",
    .arguments = "FILE " EXPLANATION_OPTIONS,
    .summary = "Say whether another tool's count of switches matters",
    .help =
        "FILE (- for standard input) holds the output of one or more of these: vmstat, sar -w,\n"
        "dstat, typeperf, pidstat -w, GNU time -v, macOS time -l, perf stat, perf sched latency,\n"
        "perf bench sched pipe, lmbench, /proc/stat, /proc/PID/status, /proc/PID/sched,\n"
        "/proc/pressure and a cgroup's cpu.stat. Separate runs are shown side by side.\n\n"
        "  (nproc; vmstat 1 10) | switchlab explain -\n\n" EXPLANATION_HELP,
    .run = run_explain};
