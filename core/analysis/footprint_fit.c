#include "core/analysis/footprint_fit.h"

#include "core/analysis/trial.h"
#include <math.h>

enum { STEPS = 32, MOST_ROWS = 12 };

/* Both are in summed error. */
#define ALIKE 1e-3        /* The rows cannot tell two amounts apart. */
#define CLEARLY_WORSE 0.5 /* The search has passed the best amount. */

static const struct {
  double assumed, limit;
} amounts[] = {
    [FOOTPRINT_PAGES] = {.assumed = 32, .limit = 256},
    [FOOTPRINT_BYTES] = {.assumed = 8 * KIB, .limit = 64 * KIB},
};

static double capacity_of(const Machine *machine, FootprintKind kind) {
  CacheShape shape = kind == FOOTPRINT_PAGES ? machine->tlbs[0] : machine->caches[0].shape;
  double entries = (double)shape.sets * shape.ways;
  return kind == FOOTPRINT_PAGES ? entries : ldexp(entries, machine->line_shift);
}

static void set_amount(FootprintFit *fit, Machine *machine, double amount) {
  fit->value = round(amount);
  if (fit->kind == FOOTPRINT_PAGES)
    machine->kernel_pages = (int)fit->value;
  else
    machine->task_lines = (int)fit->value >> machine->line_shift;
}

/* Over the rows that would fit in the first level if the kernel kept out. NAN if there are none.
 * Each is taken less its baseline, so that an error in that level's own fit is not blamed on the
 * kernel. */
static double error_over_rows(const Results *calibration, const Rig *rig, FootprintKind kind,
                              int64_t *budget) {
  double error = 0;
  int rows = 0;
  for (size_t i = 0; i < calibration->count && rows < MOST_ROWS; i++) {
    Setup setup = calibration->measurements[i].setup;
    int size = kind == FOOTPRINT_PAGES ? setup.pages : setup.bytes;
    if (setup.experiment != EXPERIMENT_FOOTPRINT) continue;
    if (size == 0 || size > capacity_of(&rig->machine, kind)) continue;

    Setup alone = setup_alone(setup);
    double measured_ns = calibration->measurements[i].ns.median;
    double lost_ns = measured_ns - results_median_ns(calibration, alone);
    if (measured_ns == 0 || isnan(lost_ns)) continue;
    double simulated_ns = experiment_ns(rig, setup, budget);
    double simulated_alone_ns = experiment_ns(rig, alone, budget);
    error += fabs(simulated_ns - simulated_alone_ns - lost_ns) / measured_ns;
    rows++;
  }
  return rows > 0 ? error : NAN;
}

bool footprint_fit_step(FootprintFit *fit, const Results *calibration, Rig *rig, int64_t *budget) {
  double largest = fmin(capacity_of(&rig->machine, fit->kind), amounts[fit->kind].limit);
  double amount = largest * fit->step / STEPS;
  set_amount(fit, &rig->machine, amount);
  double error = error_over_rows(calibration, rig, fit->kind, budget);
  if (fit->step == 0 || error < fit->best_error - ALIKE) {
    fit->best_error = error;
    fit->least = amount;
  }
  if (error <= fit->best_error + ALIKE) fit->most = amount;
  fit->step++;
  if (fit->step <= STEPS && error < fit->best_error + CLEARLY_WORSE) return false;

  fit->fitted = isfinite(fit->best_error);
  double middle = (fit->least + fit->most) / 2;
  set_amount(fit, &rig->machine, fit->fitted ? middle : amounts[fit->kind].assumed);
  return true;
}
