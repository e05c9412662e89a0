#include "core/kernel/interrupts.h"

#include "core/kernel/sched/core.h"
#include "core/kernel/trip.h"
#include "core/util/random.h"

/* The timer */

static void start_slice(const KernelConfig *config, Core *core) {
  core->interrupts.instructions_left = config->instructions;
  if (config->instructions == 0 && config->tick == 0)
    core->interrupts.next_tick = core_time(core) + config->slice;
}

static void start_ticking(const KernelConfig *config, Core *core) {
  if (config->instructions == 0 && config->tick > 0)
    core->interrupts.next_tick = (core_time(core) / config->tick + 1) * config->tick;
}

/* The textbook's kernel sets a timer for the end of each slice, so every task gets a whole one.
 * Linux lets the timer tick at a fixed rate whoever is running, and stops it on an idle core. */
void arm_timer(const Kernel *kernel, Core *core) {
  bool expired = core->trip.entry == ENTRY_TICK;
  if (expired || core->trip.schedules) start_slice(kernel->config, core);
  if (expired || task_is_idle(core->trip.prev)) start_ticking(kernel->config, core);
}

static Time timer_due(const Kernel *kernel, const Core *core) {
  bool counted_out = kernel->config->instructions > 0 && core->interrupts.instructions_left == 0;
  return counted_out ? core_time(core) : core->interrupts.next_tick;
}

void handle_tick(Kernel *kernel, Core *core) {
  charge(kernel, core, CAUSE_INTERRUPT, cost_of(kernel, COST_TICK));
  sched_tick(kernel, core);
}

/* Devices and the hypervisor */

/* They come at random. The extra picosecond makes sure that time moves on. */
static Time next_disturbance(Kernel *kernel, const Core *core, const Disturbance *disturbance) {
  if (disturbance->lasts == 0 || !mask_has(disturbance->cores, core->id)) return NEVER;
  double gap = random_exponential(&kernel->random) * (double)disturbance->every;
  return core_time(core) + (Time)gap + 1;
}

static void expect_device(Kernel *kernel, Core *core) {
  core->interrupts.next_device = next_disturbance(kernel, core, &kernel->workload->interrupts);
}

static void expect_steal(Kernel *kernel, Core *core) {
  core->interrupts.next_steal = next_disturbance(kernel, core, &kernel->workload->steal);
}

void handle_device(Kernel *kernel, Core *core) {
  charge(kernel, core, CAUSE_INTERRUPT, kernel->workload->interrupts.lasts);
  expect_device(kernel, core);
}

/* In a virtual machine, the hypervisor can give the real core to another guest. This kernel is not
 * entered and counts no switch. It only finds that time has passed. */
static void lose_to_hypervisor(Kernel *kernel, Core *core) {
  charge(kernel, core, CAUSE_STEAL, kernel->workload->steal.lasts);
  expect_steal(kernel, core);
  engine_emit(kernel->engine, "steal", ON_PHASE);
}

/* All of them */

void interrupts_start(Kernel *kernel, Core *core) {
  core->interrupts.next_tick = NEVER;
  start_slice(kernel->config, core);
  start_ticking(kernel->config, core);
  expect_steal(kernel, core);
  expect_device(kernel, core);
}

void interrupts_resume(Kernel *kernel, Core *core) {
  if (core->interrupts.next_steal < core_time(core)) expect_steal(kernel, core);
  if (core->interrupts.next_device < core_time(core)) expect_device(kernel, core);
}

Time next_interrupt(const Kernel *kernel, const Core *core) {
  const NeedResched *request = &core->rq.need_resched;
  Time due = timer_due(kernel, core);
  due = MIN(due, core->interrupts.next_device);
  due = MIN(due, core->interrupts.next_steal);
  /* The request's time is by the waker's clock, which can be a step ahead of this core's. */
  if (request->set) due = MIN(due, MIN(request->since, core_time(core)));
  return due;
}

void take_interrupt(Kernel *kernel, Core *core) {
  Time now = core_time(core);
  if (core->interrupts.next_steal <= now)
    lose_to_hypervisor(kernel, core);
  else if (timer_due(kernel, core) <= now)
    trip_begin(core, ENTRY_TICK);
  else if (core->interrupts.next_device <= now)
    trip_begin(core, ENTRY_DEVICE);
  else
    trip_begin(core, ENTRY_WAKEUP);
}
