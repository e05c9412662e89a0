/* How much of an experiment is simulated. */
#include "core/analysis/experiment.h"

enum { LINES_WANTED = 2048 }; /* In a lap. A larger lap is sampled. */

static int tasks_of(Setup setup) {
  if (setup.experiment == EXPERIMENT_ROTATE) return ROTATED_BUFFERS;
  return MAX(setup.tasks, 1);
}

static int sample_shift_for(const Machine *machine, Setup setup) {
  if (setup.bytes % (1 << machine->page_shift) != 0) return 0;
  int64_t lines = (int64_t)tasks_of(setup) * (setup.bytes >> machine->line_shift);
  int most = machine->page_shift - machine->line_shift - 1; /* It leaves two lines in a page. */
  int shift = 0;
  while (shift < most && lines >> (shift + 1) >= LINES_WANTED) shift++;
  return shift;
}

/* Clearing a vast L3 would take longer than a small experiment does. One that has room for the data
 * many times over evicts nothing either. */
static uint32_t l3_sets_for(const Machine *machine, Setup setup) {
  enum { ROOM = 8, OTHER_BYTES = 128 * KIB };
  if (machine->levels <= L3) return 0;
  CacheShape l3 = machine->caches[L3].shape;
  double line_bytes = 1 << machine->line_shift;
  double data_bytes = tasks_of(setup) * (setup.bytes + 2 * line_bytes * setup.pages);
  uint32_t sets = 1U << (machine->page_shift - machine->line_shift);
  while (sets < l3.sets && line_bytes * sets * l3.ways < ROOM * (data_bytes + OTHER_BYTES))
    sets *= 2;
  return sets < l3.sets ? sets : 0;
}

Shortcuts experiment_shortcuts(const Rig *rig, Setup setup) {
  return (Shortcuts){
      .sample_shift = sample_shift_for(&rig->machine, setup),
      .l3_sets = l3_sets_for(&rig->machine, setup),
      .no_footprint = setup.experiment == EXPERIMENT_ROTATE,
  };
}

static double lap_accesses(const Rig *rig, Setup setup) {
  int sampled_line_bytes = 1 << (rig->machine.line_shift + sample_shift_for(&rig->machine, setup));
  return tasks_of(setup) * (setup.pages + (double)setup.bytes / sampled_line_bytes);
}

/* Short laps are cheap, and vary more under random replacement. */
int experiment_timed_laps(const Rig *rig, Setup setup) {
  return lap_accesses(rig, setup) < LINES_WANTED ? 3 : 1;
}

double experiment_accesses(const Rig *rig, Setup setup) {
  return lap_accesses(rig, setup) * (WARM_UP_LAPS + experiment_timed_laps(rig, setup));
}

bool experiment_is_quick(const Rig *rig, Setup setup) {
  enum { MOST_ACCESSES = 200000 };
  return experiment_accesses(rig, setup) <= MOST_ACCESSES;
}
