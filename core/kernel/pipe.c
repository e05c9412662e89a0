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

/* Items are only counted, but a reader may want to follow one request through a service. So one
 * item can carry a tracer. It passes to the task that reads that item, and from there to the first
 * item that the task next writes. */
static void take_tracer(Kernel *kernel, Channel *pipe, const Task *reader) {
  if (pipe->tracer == 0) return;
  pipe->tracer = MAX(pipe->tracer - reader->saved.call.op->amount, 0);
  if (pipe->tracer == 0) kernel->tracer_holder = reader;
}

void pipe_trace_next_item(Kernel *kernel, Channel *pipe) {
  pipe->tracer = pipe->available + 1;
  kernel->tracer_holder = NULL;
}

void pipe_read(Kernel *kernel, Core *core, Channel *pipe, int64_t items) {
  if (pipe_take(pipe, items))
    take_tracer(kernel, pipe, core->current);
  else
    wait_on(kernel, core->current, &pipe->waiters, core_time(core));
}

void pipe_write(Kernel *kernel, Core *writer, Channel *pipe, int64_t items) {
  if (writer && writer->current == kernel->tracer_holder) pipe_trace_next_item(kernel, pipe);
  pipe->available += items;
  while (pipe_serve_first(pipe)) {
    take_tracer(kernel, pipe, pipe->waiters.first);
    wake_first(kernel, writer, &pipe->waiters);
  }
}

/* A broadcast wakes every task that is waiting, whatever it is waiting for, and the caller pays for
 * each wake-up. As with a condition variable, nothing is kept for a task that comes later. */
void pipe_broadcast(Kernel *kernel, Core *caller, Channel *pipe) {
  kernel->event.woken = pipe->waiters.count;
  while (pipe->waiters.count > 0) wake_first(kernel, caller, &pipe->waiters);
}
