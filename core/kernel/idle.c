#include "core/kernel/idle.h"

#include "core/kernel/interrupts.h"
#include "core/kernel/io.h"
#include "core/kernel/trip.h"

/* Having picked the idle task, the core halts even if work has arrived in the meantime. */
static void halt(Kernel *kernel, Core *core) {
  const Task *arrived = core->rq.queue->waiting.first;
  core->power = POWER_HALTED;
  core->clock->due = NEVER;
  if (kernel->memory) memory_sleep(kernel->memory, core->id);
  if (arrived) clock_interrupt(core->clock, arrived->stats.ready_since);
  if (io_interrupt_is_pending(core)) clock_interrupt(core->clock, core->interrupts.io_due);
}

/* Between two cores that take turns, this costs far more than any switch does. */
static void wake_from_halt(Kernel *kernel, Core *core) {
  Event *event = &kernel->engine->event;
  Time wake_time = cost_of(kernel, COST_IDLE_WAKE);
  charge(kernel, core, CAUSE_IDLE, core->clock->due - core_time(core));
  charge(kernel, core, CAUSE_WAKEUP, wake_time);
  core->power = POWER_WAKING;
  if (kernel->memory) memory_wake(kernel->memory, core->id);
  interrupts_resume(kernel, core);

  event->cost = wake_time;
  const Task *first = core->rq.queue->waiting.first;
  if (first) event->other = first->id;
  engine_emit(kernel->engine, "idle_wake", ON_PHASE | ON_WAKE);
}

void do_idle(Kernel *kernel, Core *core) {
  switch (core->power) {
  case POWER_RUNNING: halt(kernel, core); break;
  case POWER_HALTED: wake_from_halt(kernel, core); break;
  case POWER_WAKING:
    core->power = POWER_RUNNING;
    trip_begin(core, io_interrupt_is_pending(core) ? ENTRY_DEVICE : ENTRY_WAKEUP);
    break;
  }
}
