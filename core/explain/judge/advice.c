/* Which command answers each question, for each system and each kind of subject. */
#include "core/explain/commands.h"
#include "core/explain/judge/rules.h"

typedef struct {
  const char *on_linux;
  const char *for_tasks; /* Each of these replaces it, if it is set. */
  const char *for_program;
  const char *on_macos;
  const char *on_windows;
  const char *on_other_unix;
} Advice;

static const Advice advice[] = {
    [ASK_MACHINE] = {.on_linux = WATCH_MACHINE_AND_CPUS,
                     .on_windows = WINDOWS_WATCH_MACHINE,
                     .on_other_unix = WATCH_MACHINE},
    [ASK_THREADS] = {.on_linux = WATCH_EVERY_THREAD,
                     .for_tasks = WATCH_ITS_THREADS,
                     .for_program = WATCH_ITS_THREADS,
                     .on_macos = MACOS_SAMPLE,
                     .on_windows = WINDOWS_WATCH_THREADS},
    [ASK_SPLIT] = {.on_linux = WATCH_EVERY_THREAD,
                   .for_tasks = WATCH_ITS_THREADS,
                   .for_program = COUNT_COMMAND,
                   .on_macos = MACOS_TIME_COMMAND,
                   .on_windows = WINDOWS_WATCH_THREADS},
    [ASK_WHAT_IT_WAITS_FOR] = {.on_linux = WATCH_EVERY_THREAD,
                               .for_tasks = RECORD_ITS_SWITCHES,
                               .for_program = TIME_ITS_CALLS,
                               .on_macos = MACOS_SAMPLE,
                               .on_windows = WINDOWS_WATCH_THREADS},
    [ASK_WHAT_THE_KERNEL_DOES] = {.on_linux = PROFILE_MACHINE,
                                  .for_tasks = PROFILE_PROCESS,
                                  .for_program = PROFILE_COMMAND,
                                  .on_macos = MACOS_SAMPLE,
                                  .on_windows = WINDOWS_WATCH_KERNEL_TIME},
    [ASK_MEMORY] = {.on_linux = LIST_BY_MEMORY,
                    .for_program = WATCH_MACHINE,
                    .on_windows = WINDOWS_LIST_BY_MEMORY},
    [ASK_INTERRUPTS] = {.on_linux = WATCH_INTERRUPTS, .on_other_unix = "vmstat -i"},
    [ASK_DISKS] = {.on_linux = WATCH_DISKS, .on_other_unix = "iostat 1 5"},
    [ASK_STEAL] = {.on_linux = WATCH_EACH_CPU},
};

static const char *linux_command(const Advice *row, Scope scope) {
  if (scope == SCOPE_PROGRAM && row->for_program) return row->for_program;
  if (scope == SCOPE_TASKS && row->for_tasks) return row->for_tasks;
  return row->on_linux;
}

const char *command_for(Question question, const Evidence *evidence) {
  const Advice *row = &advice[question];
  switch (evidence->system) {
  case SYSTEM_LINUX: return linux_command(row, evidence->scope);
  case SYSTEM_MACOS: return row->on_macos;
  case SYSTEM_WINDOWS: return row->on_windows;
  case SYSTEM_OTHER_UNIX: return row->on_other_unix;
  }
  return NULL;
}
