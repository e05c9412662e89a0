#include "probe/processes.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

/* A visit takes well under a second. This ends one that is stuck, or that nobody is waiting for. */
enum { WATCHDOG_S = 60 };

enum { THREAD_STACK_BYTES = 256 * KIB };

static void place(const Task *task) {
  const Topology *topology = task->topology;
  Placement placement = task->point->placement;
  if (placement == PLACEMENT_FREE || topology->unpinned_because) return;
  bool away = placement == PLACEMENT_CROSS && task->index == 1;
  errno = EINVAL; /* For a pin that is accepted but does not hold. */
  task_require(task, topology_pin(topology, away ? topology->other : topology->home), "pin a task");
}

static void run_program(const Task *task) {
  watch_enrol(task);
  experiments[task->point->experiment].program(task);
}

static void *run_thread(void *task) {
  place(task);
  run_program(task);
  return NULL;
}

/* A child must end if the probe does, whatever ends it. */
static void tie_to_probe(__attribute__((unused)) pid_t probe) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != probe) _exit(EXIT_FAILURE);
#endif
  signal(SIGINT, SIG_DFL);
  signal(SIGTERM, SIG_DFL);
  signal(SIGALRM, SIG_DFL);
  alarm(WATCHDOG_S);
}

/* The calling thread runs the first task, and new threads run the rest. */
static void run_as_threads(Task *tasks, int count) {
  pthread_t threads[VISIT_MAX_TASKS];
  pthread_attr_t small_stack;
  pthread_attr_init(&small_stack);
  pthread_attr_setstacksize(&small_stack, THREAD_STACK_BYTES);
  for (int i = 1; i < count; i++) {
    errno = pthread_create(&threads[i], &small_stack, run_thread, &tasks[i]);
    task_require(tasks, errno == 0, "start a thread");
  }
  run_program(&tasks[0]);
  for (int i = 1; i < count; i++) pthread_join(threads[i], NULL);
}

/* Returns once the process is on its CPU, which it signals by closing a pipe. Linux recycles PCID
 * slots first in, first out, so a ring that arrived out of order would settle into a pattern of
 * flushes that differs from run to run. */
static pid_t start_process(Task *tasks, int count) {
  int ends[2];
  if (pipe(ends) != 0) return -1;
  Pipe placed = {.reader = ends[0], .writer = ends[1]};
  pid_t probe = getpid();
  pid_t child = fork();
  if (child == 0) {
    tie_to_probe(probe);
    place(&tasks[0]);
    close(placed.writer);
    run_as_threads(tasks, count);
    _exit(EXIT_SUCCESS);
  }
  close(placed.writer);
  char nothing;
  while (child > 0 && read(placed.reader, &nothing, 1) > 0) continue;
  close(placed.reader);
  return child;
}

typedef struct {
  pid_t ids[VISIT_MAX_TASKS];
  int count;
} Children;

static bool start_children(Task *tasks, Children *children, Error *error) {
  const Point *point = tasks->point;
  int threads_each = point->peer == PEER_THREAD ? point->tasks : 1;
  for (int i = 0; i < point->tasks; i += threads_each) {
    pid_t child = start_process(&tasks[i], threads_each);
    if (child < 0) return fail(error, "the probe could not start a process (%s)", strerror(errno));
    children->ids[children->count] = child;
    children->count++;
  }
  return true;
}

/* Returns whether it was one of them. */
static bool forget_child(Children *children, pid_t child) {
  for (int i = 0; i < children->count; i++) {
    if (children->ids[i] != child) continue;
    children->count--;
    children->ids[i] = children->ids[children->count];
    return true;
  }
  return false;
}

static bool ended_well(int status, const Shared *shared, Error *error) {
  if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS) return true;
  if (WIFEXITED(status)) return fail(error, "%s", shared->error.message);
  if (WTERMSIG(status) == SIGALRM)
    return fail(error, "a measuring process was stuck or suspended for %d s", WATCHDOG_S);
  return fail(error, "a measuring process was killed by signal %d (%s)", WTERMSIG(status),
              strsignal(WTERMSIG(status)));
}

/* Stops at the first child that fails, since the others would wait for it for ever. */
static bool await_children(Children *children, const Shared *shared,
                           const volatile sig_atomic_t *stop, Error *error) {
  while (children->count > 0) {
    if (*stop) return fail(error, "interrupted");
    int status;
    pid_t ended = wait(&status);
    if (ended < 0 && errno != EINTR)
      return fail(error, "the probe could not wait for a process (%s)", strerror(errno));
    bool ours = forget_child(children, ended);
    if (ours && !ended_well(status, shared, error)) return false;
  }
  return true;
}

static void end_children(const Children *children) {
  for (int i = 0; i < children->count; i++) kill(children->ids[i], SIGKILL);
  for (int i = 0; i < children->count; i++)
    while (waitpid(children->ids[i], NULL, 0) < 0 && errno == EINTR) continue;
}

bool run_tasks(Task *tasks, const volatile sig_atomic_t *stop, Error *error) {
  Children children = {0};
  bool ok = start_children(tasks, &children, error);
  if (ok) ok = await_children(&children, tasks->shared, stop, error);
  end_children(&children);
  return ok;
}
