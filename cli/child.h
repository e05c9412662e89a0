/* Running a command as if nothing stood between it and the shell, and reading what it used. */
#pragma once

#include <stdbool.h>

typedef struct {
  int wait_status;
  double elapsed_s;

  /* Of every thread, and every descendant that has ended. */
  double user_s;
  double system_s;
  double voluntary;
  double involuntary;
  double major_faults;

  bool left_running; /* Some descendants have not ended. Known on Linux only. */
} Child;

/* Returns 0, or the errno that kept the command from starting. */
int child_run(char **command, Child *child);

/* Dies of the signal that killed the command, or else returns its exit status. */
int child_pass_status(const Child *child);
