#include "core/sim/meter.h"

#include "core/util/text.h"
#include <math.h>

#define MAX_TOTAL_LINES 16e6

/* An access takes longer to simulate in very wide caches, and among many cores. */
Meter meter_new(const Scenario *scenario) {
  enum { USUAL_WAYS = 256, WAYS_PER_ACCESS = 64, CORES_PER_ACCESS = 8 };
  const Machine *machine = &scenario->machine;
  int ways = 0;
  for (int level = 0; level < machine->levels; level++)
    ways += (int)machine->caches[level].shape.ways;
  for (int level = 0; level < machine->tlb_levels; level++) ways += (int)machine->tlbs[level].ways;

  int for_ways = MAX(ways - USUAL_WAYS, 0) / WAYS_PER_ACCESS;
  int for_cores = (scenario->cores - 1) / CORES_PER_ACCESS;
  return (Meter){.access_work = 1 + (uint64_t)for_ways + (uint64_t)for_cores};
}

void meter_branches(Meter *meter, int64_t branches) {
  enum { BRANCHES_PER_ACCESS = 8 };
  meter->other_work += (uint64_t)branches / BRANCHES_PER_ACCESS;
}

static size_t tlb_slots(const Machine *machine) {
  size_t slots = 0;
  for (int level = 0; level < machine->tlb_levels; level++)
    slots += cache_slots_of(machine->tlbs[level]);
  return slots;
}

/* A flush looks through the whole TLB, unless that is empty. */
static void meter_flushes(Meter *meter, const Kernel *kernel) {
  enum { SLOTS_PER_ACCESS = 16 };
  const Tlb *tlb = &kernel->memory->cores[kernel->engine->event.core].tlb;
  if (kernel->event.tlb_dropped == 0 && !tlb->filled) return;
  uint64_t flushes = (uint64_t)kernel->event.tlb_flushes;
  meter->other_work += flushes * (tlb_slots(kernel->machine) / SLOTS_PER_ACCESS);
}

void meter_event(Meter *meter, const Kernel *kernel) {
  bool is_part_of_pass = kernel->engine->event.types == ON_ACCESS;
  if (!is_part_of_pass) meter->events++;
  meter_accesses(meter, (uint64_t)kernel->event.pages_touched);
  if (kernel->event.tlb_flushes > 0 && kernel->memory) meter_flushes(meter, kernel);
}

uint64_t meter_setup_work(const Arena *arena) {
  enum { BYTES_PER_ACCESS = 64 };
  return arena->size_bytes / BYTES_PER_ACCESS;
}

/* A foreground task that has been ready for most of the run, without getting a core, or NULL. */
static const Task *find_starved_task(const Kernel *kernel) {
  for (size_t id = 0; id < kernel->workload->task_count; id++) {
    const Task *task = &kernel->tasks[id];
    if (task->state != TASK_READY || task->spec->background) continue;
    if (task->stats.ready_since < kernel->engine->now / 2) return task;
  }
  return NULL;
}

bool meter_refuse(const Kernel *kernel, Error *error) {
  const Task *starved = find_starved_task(kernel);
  Text text = {0};
  text_add(&text,
           "still running after %s, and may never end. The limits are %s events, %s accesses or "
           "as much other work, and one simulated hour",
           format_time(in_ns(kernel->engine->now)).text, format_number(MAX_EVENTS).text,
           format_number(MAX_ACCESSES).text);
  if (starved)
    text_add(&text, ". %s has waited for a core since %s, under the %s scheduler",
             starved->spec->name, format_time(in_ns(starved->stats.ready_since)).text,
             kernel->config->sched_class->name);
  error_set(error, "%s", text.data);
  free(text.data);
  return false;
}

bool scenario_count_lines(const Scenario *scenario, double *total, Error *error) {
  const Machine *machine = &scenario->machine;
  if (!scenario_uses_memory(scenario)) return true;
  for (int level = 0; level < machine->levels; level++) {
    int copies = machine->caches[level].shared ? 1 : scenario->cores;
    *total += (double)cache_slots_of(machine->caches[level].shape) * copies;
  }
  *total += (double)tlb_slots(machine) * scenario->cores;
  if (*total <= MAX_TOTAL_LINES) return true;
  return fail(error,
              "machine: the caches and TLBs of all cores and variants may hold at most %s lines",
              format_number(MAX_TOTAL_LINES).text);
}

/* An open-ended run must at least get through the programs of its foreground tasks. */
static bool check_foreground_work(const Scenario *scenario, Error *error) {
  const Workload *workload = &scenario->workload;
  ProgramSize total = {0};
  for (size_t id = 0; id < workload->task_count; id++) {
    const TaskSpec *task = &workload->tasks[id];
    if (task->background) continue;
    ProgramSize size = program_size(&task->program);
    if (isinf(size.events))
      return fail(error,
                  "never ends: %s repeats forever. Give the scenario a \"duration\", or make the "
                  "task \"background\"",
                  task->name);
    total.events += size.events;
    total.accesses += size.accesses;
  }

  double most_accesses = MAX_ACCESSES / (double)meter_new(scenario).access_work;
  if (total.events > MAX_EVENTS)
    return fail(error, "too much work: %s events, and the limit is %s",
                format_number(total.events).text, format_number(MAX_EVENTS).text);
  if (total.accesses > most_accesses)
    return fail(error, "too much work: %s accesses, and the limit is %s",
                format_number(total.accesses).text, format_number(most_accesses).text);
  return true;
}

bool scenario_check_size(const Scenario *scenario, Error *error) {
  double lines = 0;
  if (!scenario_count_lines(scenario, &lines, error)) return false;
  if (!scenario_is_open_ended(scenario)) return true;
  if (workload_foreground_tasks(&scenario->workload) == 0)
    return fail(error,
                "never ends: every task is in the background. Give the scenario a \"duration\"");
  return check_foreground_work(scenario, error);
}
