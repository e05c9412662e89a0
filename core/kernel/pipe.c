#include "core/kernel/pipe.h"

#include "core/kernel/sched/core.h"

void pipe_read(Kernel *kernel, Core *core, Channel *pipe, int64_t items) {
  if (pipe->waiters.count > 0 || pipe->available < items)
    wait_on(kernel, core->current, &pipe->waiters, core_time(core));
  else
    pipe->available -= items;
}

/* A reader is given its items as it is woken, so it never wakes to find that they have gone. */
void pipe_write(Kernel *kernel, Core *writer, Channel *pipe, int64_t items) {
  pipe->available += items;
  while (pipe->waiters.count > 0) {
    int64_t wanted = pipe->waiters.first->saved.call.op->amount;
    if (wanted > pipe->available) return;
    pipe->available -= wanted;
    wake_first(kernel, writer, &pipe->waiters);
  }
}
