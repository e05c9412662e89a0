#include "core/kernel/pipe.h"

#include "core/kernel/sched/core.h"

bool pipe_take(Channel *pipe, int64_t items) {
  if (pipe->waiters.count > 0 || pipe->available < items) return false;
  pipe->available -= items;
  return true;
}

/* A reader is given its items as it is woken, so it never wakes to find that they have gone. */
bool pipe_serve_first(Channel *pipe) {
  if (pipe->waiters.count == 0) return false;
  int64_t wanted = pipe->waiters.first->saved.call.op->amount;
  if (wanted > pipe->available) return false;
  pipe->available -= wanted;
  return true;
}

void pipe_read(Kernel *kernel, Core *core, Channel *pipe, int64_t items) {
  if (!pipe_take(pipe, items)) wait_on(kernel, core->current, &pipe->waiters, core_time(core));
}

void pipe_write(Kernel *kernel, Core *writer, Channel *pipe, int64_t items) {
  pipe->available += items;
  while (pipe_serve_first(pipe)) wake_first(kernel, writer, &pipe->waiters);
}

/* A broadcast wakes every task that is waiting, whatever it is waiting for, and the caller pays for
 * each wake-up. As with a condition variable, nothing is kept for a task that comes later. */
void pipe_broadcast(Kernel *kernel, Core *caller, Channel *pipe) {
  kernel->event.woken = pipe->waiters.count;
  while (pipe->waiters.count > 0) wake_first(kernel, caller, &pipe->waiters);
}
