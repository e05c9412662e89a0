#include "core/analysis/sleep_fit.h"

#include "core/analysis/trial.h"
#include <math.h>

/* Foreign lines displace each other too, so it can take more than a cacheful to clear a cache. */
enum { STEPS_PER_CACHEFUL = 8, LAST_STEP = 2 * STEPS_PER_CACHEFUL, MOST_ROWS = 6 };
#define MOST_BYTES (16.0 * MIB)
#define CLEARLY_WORSE 0.5 /* In summed error: the search has passed the best amount. */

static double cache_bytes(const Machine *machine, int level) {
  CacheShape shape = machine->caches[level].shape;
  return ldexp((double)shape.sets * shape.ways, machine->line_shift);
}

/* Whether a row's working set fits in this level but not in the one above. */
static bool shows_level(const Measurement *row, const Machine *machine, int level) {
  if (row->setup.experiment != EXPERIMENT_IDLE_SOLO || row->ns.median == 0) return false;
  double above_bytes = level > 0 ? cache_bytes(machine, level - 1) : 0;
  return above_bytes < row->setup.bytes && row->setup.bytes <= cache_bytes(machine, level);
}

/* Over the rows that show this level, or an even spread of them. NAN if there are none. */
static double error_over_rows(const Results *calibration, const Rig *rig, int level,
                              int64_t *budget) {
  const Measurement **rows = allocate(calibration->count, sizeof(Measurement *));
  size_t count = 0;
  for (size_t i = 0; i < calibration->count; i++) {
    if (!shows_level(&calibration->measurements[i], &rig->machine, level)) continue;
    rows[count] = &calibration->measurements[i];
    count++;
  }

  double error = count > 0 ? 0 : NAN;
  size_t taken = MIN(count, (size_t)MOST_ROWS);
  for (size_t i = 0; i < taken; i++) {
    const Measurement *row = rows[i * count / taken];
    error += fabs(experiment_ns(rig, row->setup, budget) / row->ns.median - 1);
  }
  free(rows);
  return error;
}

static void set_loss(Machine *machine, int level, double bytes) {
  machine->caches[level].sleep_loss_lines = (int)bytes >> machine->line_shift;
}

bool sleep_fit_step(SleepFit *fit, const Results *calibration, Rig *rig, int64_t *budget) {
  Machine *machine = &rig->machine;
  if (machine->caches[fit->level].shared) return true;
  double bytes =
      fmin(cache_bytes(machine, fit->level) * fit->step / STEPS_PER_CACHEFUL, MOST_BYTES);
  set_loss(machine, fit->level, bytes);
  double error = error_over_rows(calibration, rig, fit->level, budget);
  if (fit->step == 0 || error < fit->best_error) {
    fit->best_error = error;
    fit->best_bytes = bytes;
  }
  fit->step++;
  if (fit->step <= LAST_STEP && error < fit->best_error + CLEARLY_WORSE) return false;

  fit->fitted = !isnan(error);
  set_loss(machine, fit->level, fit->best_bytes);
  return true;
}
