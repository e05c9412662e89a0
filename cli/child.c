#include "cli/child.h"

#include "core/util/basics.h"
#include "probe/clock.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

static const int forwarded[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGUSR1,
                                SIGUSR2, SIGALRM, SIGABRT, SIGWINCH};
static volatile sig_atomic_t running_pid;
static int terminal = -1; /* The controlling terminal, if there is one. */

/* A terminal signals its whole foreground group, so the command has had Ctrl-C already, and must
 * not get it twice. Linux marks a signal that came from kill. macOS does not, and gives a sender's
 * pid either way, so there the only sign is that the command is in the foreground.
 *
 * When a terminal hangs up, the kernel tells the session's leader, and later everyone else. */
static bool reached_command_too(int number, const siginfo_t *info) {
  if (info->si_code == SI_USER || info->si_code == SI_QUEUE) return false;
  switch (number) {
  case SIGINT:
  case SIGQUIT:
  case SIGWINCH: return terminal >= 0 && tcgetpgrp(terminal) == getpgid(running_pid);
  case SIGHUP: return info->si_pid == 0 && getsid(0) != getpid();
  default: return false;
  }
}

static void forward(int number, siginfo_t *info, void *context) {
  (void)context;
  int saved = errno;
  bool is_for_command = running_pid && info->si_pid != running_pid;
  if (is_for_command && !reached_command_too(number, info)) kill(running_pid, number);
  errno = saved;
}

static double seconds(struct timeval time) { return (double)time.tv_sec + time.tv_usec / 1e6; }

static pid_t reap(Child *child, int flags, int *status) {
  struct rusage usage;
  pid_t pid = wait4(-1, status, flags, &usage);
  if (pid <= 0) return pid;
  child->user_s += seconds(usage.ru_utime);
  child->system_s += seconds(usage.ru_stime);
  child->voluntary += usage.ru_nvcsw;
  child->involuntary += usage.ru_nivcsw;
  child->major_faults += usage.ru_majflt;
  return pid;
}

/* The command inherits our signal mask and dispositions as they were, and a pipe that closes on
 * exec brings back the reason if it cannot start. */
static int start(char **command) {
  sigset_t held;
  sigset_t inherited;
  sigemptyset(&held);
  for (size_t i = 0; i < COUNT(forwarded); i++) sigaddset(&held, forwarded[i]);
  int report[2];
  int failure = 0;
  if (pipe(report) != 0) return errno;
  for (int i = 0; i < 2; i++) fcntl(report[i], F_SETFD, FD_CLOEXEC);
  sigprocmask(SIG_BLOCK, &held, &inherited);
  void (*on_child)(int) = signal(SIGCHLD, SIG_DFL); /* Ignoring it would discard the usage. */
  pid_t pid = fork();
  if (pid == 0) {
    signal(SIGCHLD, on_child);
    sigprocmask(SIG_SETMASK, &inherited, NULL);
    execvp(command[0], command);
    failure = errno;
    ssize_t written = write(report[1], &failure, sizeof failure);
    _exit(written < 0 ? EXIT_FAILURE : EXIT_SUCCESS);
  }
  if (pid < 0) failure = errno;
  close(report[1]);
  if (pid > 0 && read(report[0], &failure, sizeof failure) <= 0) running_pid = pid;
  close(report[0]);
  struct sigaction action = {.sa_sigaction = forward, .sa_flags = SA_SIGINFO | SA_RESTART};
  for (size_t i = 0; i < COUNT(forwarded); i++) sigaction(forwarded[i], &action, NULL);
  sigprocmask(SIG_SETMASK, &inherited, NULL);
  return failure;
}

int child_run(char **command, Child *child) {
  *child = (Child){0};
#ifdef __linux__
  prctl(PR_SET_CHILD_SUBREAPER, 1); /* Orphans come to us, and so are counted too. */
#endif
  terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  int64_t start_ns = read_clock_ns(CLOCK_MONOTONIC);
  int failure = start(command);
  if (failure) return failure;
  pid_t pid;
  do {
    pid = reap(child, 0, &child->wait_status);
    if (pid < 0 && errno != EINTR) return errno;
  } while (pid != running_pid);
  running_pid = 0;
  child->elapsed_s = (double)(read_clock_ns(CLOCK_MONOTONIC) - start_ns) / 1e9;

  int orphan_status;
  do pid = reap(child, WNOHANG, &orphan_status);
  while (pid > 0);
  child->left_running = pid == 0;
  signal(SIGPIPE, SIG_IGN); /* A closed standard error must not replace the command's status. */
  return 0;
}

int child_pass_status(const Child *child) {
  if (!WIFSIGNALED(child->wait_status)) return WEXITSTATUS(child->wait_status);
  int number = WTERMSIG(child->wait_status);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* The core worth keeping is the command's. */
  signal(number, SIG_DFL);
  raise(number);
  return 128 + number; /* As a shell reports a signal that did not kill us. */
}
