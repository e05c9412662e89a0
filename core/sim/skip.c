#include "core/sim/skip.h"

#include "core/timeline/activity.h"

Skipper skipper_that_never_skips(void) { return (Skipper){.task = NO_TASK}; }

Skipper skipper_new(const Machine *machine, int least_passes) {
  Skipper skipper = skipper_that_never_skips();
  int passes = memory_passes_to_settle(machine);
  if (passes > 0) skipper.passes_to_settle = MAX(passes, least_passes);
  return skipper;
}

void skipper_start_over(Skipper *skipper) { skipper->task = NO_TASK; }

void skipper_watch(Skipper *skipper, int task, int core, int64_t position, Spent spent) {
  if (skipper->task != task || skipper->core != core) {
    skipper->task = task;
    skipper->core = core;
    skipper->whole_passes = position == 0 ? 0 : -1; /* The rest of a pass proves nothing. */
  }
  skipper->this_pass = spent_sum(skipper->this_pass, spent);
}

/* Each skipped pass adds to every counter what the last real one did. */
static void repeat_counts(Skipper *skipper, Memory *memory, int core, int64_t passes) {
  uint64_t *counters[MAX_COUNTERS];
  int count = memory_counters(memory, core, counters);
  for (int i = 0; i < count; i++) {
    uint64_t each_pass = *counters[i] - skipper->counters[i];
    *counters[i] += (uint64_t)passes * each_pass;
    skipper->counters[i] = *counters[i];
  }
}

Skipped skipper_skip(Skipper *skipper, Memory *memory, int core, int64_t most, Time time) {
  Skipped skipped = {.each = skipper->this_pass};
  skipper->this_pass = (Spent){0};
  if (skipper->passes_to_settle == 0) return skipped;

  skipper->whole_passes++;
  Time pass_time = spent_time(skipped.each);
  if (skipper->whole_passes > skipper->passes_to_settle && pass_time > 0 && time > 0)
    skipped.passes = MIN((time - 1) / pass_time, most);
  repeat_counts(skipper, memory, core, skipped.passes);
  skipper->skipped += (uint64_t)skipped.passes;
  return skipped;
}
