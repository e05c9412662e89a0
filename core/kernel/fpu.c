#include "core/kernel/fpu.h"

/* On arm64, a system call is allowed to discard the SVE state beyond the ordinary registers. */
int fpu_state_bytes(const KernelConfig *config, const Task *task) {
  const Arch *arch = config->arch;
  if (arch->calls_discard_vectors && task->saved.entry == ENTRY_CALL)
    return MIN(config->vector_bytes, arch->vector_bytes);
  return config->vector_bytes;
}

static void charge_copy(Kernel *kernel, Core *core, const Task *task) {
  Time time = cost_of(kernel, COST_VECTOR_KIB) * fpu_state_bytes(kernel->config, task) / KIB;
  charge(kernel, core, CAUSE_REGISTER_SAVE, time);
}

bool fpu_save(Kernel *kernel, Core *core) {
  if (!trip_switches(&core->trip) || !core->fpu.live) return false;
  Task *prev = core->trip.prev;
  prev->saved.registers.vector = core->cpu.registers.vector;
  core->fpu.live = false;
  charge_copy(kernel, core, prev);
  return true;
}

/* Both must hold. Another task may have used this core's registers since, or this task may have
 * run on another core and changed its values there. */
static bool still_loaded(const Core *core, const Task *task) {
  return core->fpu.owner == task && task->saved.fpu_core == core->id;
}

bool fpu_restore(Kernel *kernel, Core *core) {
  Task *task = core->current;
  if (!task_has_user_mode(task) || core->fpu.live) return false;
  core->fpu.live = true;
  if (still_loaded(core, task)) return false;
  core->cpu.registers.vector = task->saved.registers.vector;
  core->fpu.owner = task;
  task->saved.fpu_core = core->id;
  charge_copy(kernel, core, task);
  return true;
}
