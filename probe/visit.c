#include "probe/visit.h"

#include "core/util/random.h"
#include "probe/processes.h"
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* What the probe sets up before it forks, and takes down afterwards. */
typedef struct {
  Buffer first_buffer;
  size_t buffer_bytes; /* In whole pages. */
  size_t region_bytes; /* Of all the buffers. */
  Shared *shared;
  Pipe pipes[VISIT_MAX_PIPES];
  int pipe_count;
} Stage;

/* The buffers lie side by side, so that threads and processes compete for the same TLB sets. */
static bool reserve_buffers(Stage *stage, const Point *point, size_t line_bytes, Error *error) {
  size_t page_bytes = (size_t)sysconf(_SC_PAGESIZE);
  Buffer *buffer = &stage->first_buffer;
  *buffer = (Buffer){.lines = point_lines(point, line_bytes),
                     .line_bytes = line_bytes,
                     .stride_bytes = point->pages > 0 ? page_bytes : line_bytes,
                     .pattern = point->pattern,
                     .access = point->access};
  size_t pages = (buffer_span_bytes(buffer) + page_bytes - 1) / page_bytes;
  stage->buffer_bytes = pages * page_bytes;
  stage->region_bytes = MAX(stage->buffer_bytes * (size_t)point->tasks, page_bytes);
  buffer->start = reserve_pages(stage->region_bytes);
  if (buffer->start) return true;
  return fail(error, "the probe could not reserve memory (%s)", strerror(errno));
}

static void prepare_condvar(Shared *shared, Peer peer) {
  int scope = peer == PEER_PROCESS ? PTHREAD_PROCESS_SHARED : PTHREAD_PROCESS_PRIVATE;
  pthread_mutexattr_t mutex;
  pthread_mutexattr_init(&mutex);
  pthread_mutexattr_setpshared(&mutex, scope);
  pthread_mutex_init(&shared->mutex, &mutex);
  pthread_condattr_t condition;
  pthread_condattr_init(&condition);
  pthread_condattr_setpshared(&condition, scope);
  pthread_cond_init(&shared->changed, &condition);
}

static bool share_memory(Stage *stage, const Point *point, Error *error) {
  Shared *shared =
      mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED)
    return fail(error, "the probe could not reserve memory (%s)", strerror(errno));
  if (point->channel == CHANNEL_CONDVAR) prepare_condvar(shared, point->peer);
  stage->shared = shared;
  return true;
}

static bool open_pipes(Stage *stage, const Point *point, Error *error) {
  while (stage->pipe_count < MIN(point->tasks, VISIT_MAX_PIPES)) {
    int ends[2];
    if (pipe(ends) != 0)
      return fail(error, "the probe could not make a pipe (%s)", strerror(errno));
    stage->pipes[stage->pipe_count] = (Pipe){.reader = ends[0], .writer = ends[1]};
    stage->pipe_count++;
  }
  return true;
}

static bool set_up(Stage *stage, const Point *point, size_t line_bytes, Error *error) {
  return reserve_buffers(stage, point, line_bytes, error) && share_memory(stage, point, error) &&
         open_pipes(stage, point, error);
}

static void take_down(const Stage *stage) {
  for (int i = 0; i < stage->pipe_count; i++) {
    close(stage->pipes[i].reader);
    close(stage->pipes[i].writer);
  }
  if (stage->first_buffer.start) munmap(stage->first_buffer.start, stage->region_bytes);
  if (stage->shared) munmap(stage->shared, sizeof *stage->shared);
}

/* Each task of each visit has its own seed, and so its own order of lines. */
static Task task_on(const Stage *stage, const Point *point, const Topology *topology, int index) {
  Task task = {.point = point,
               .topology = topology,
               .shared = stage->shared,
               .index = index,
               .pipes = stage->pipes,
               .buffer = stage->first_buffer,
               .seed = scramble(point->visit_count * VISIT_MAX_TASKS + (size_t)index)};
  task.buffer.start += stage->buffer_bytes * (size_t)index;
  return task;
}

static bool perform(const Stage *stage, Point *point, const Topology *topology,
                    const volatile sig_atomic_t *stop, Error *error) {
  Task tasks[VISIT_MAX_TASKS];
  for (int i = 0; i < point->tasks; i++) tasks[i] = task_on(stage, point, topology, i);
  if (!run_tasks(tasks, stop, error)) return false;

  Visit found = stage->shared->found;
  found.switches.voluntary = stage->shared->voluntary;
  found.switches.involuntary = stage->shared->involuntary;
  APPEND(point->visits, point->visit_count, found);
  return true;
}

bool visit(Point *point, const Topology *topology, const volatile sig_atomic_t *stop,
           Error *error) {
  Stage stage = {0};
  bool ok = set_up(&stage, point, topology->line_bytes, error);
  if (ok) ok = perform(&stage, point, topology, stop, error);
  take_down(&stage);
  return ok;
}
