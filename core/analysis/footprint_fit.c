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

/* Each row is taken less its baseline, so that an error in the first level's own fit is not blamed
 * on the kernel. NAN if the baseline was not measured. */
static double measured_loss_ns(const Results *calibration, const Measurement *row) {
  return row->ns.median - results_median_ns(calibration, setup_alone(row->setup));
}

/* Whether a row would fit in the first level if the kernel kept out. */
static bool shows_footprint(const Results *calibration, const Measurement *row,
                            const Machine *machine, FootprintKind kind) {
  if (row->setup.experiment != EXPERIMENT_FOOTPRINT) return false;
  int size = kind == FOOTPRINT_PAGES ? row->setup.pages : row->setup.bytes;
  if (size == 0 || size > capacity_of(machine, kind)) return false;
  return row->ns.median != 0 && !isnan(measured_loss_ns(calibration, row));
}

static double error_of_row(const Results *calibration, const Measurement *row, const Rig *rig,
                           int64_t *budget) {
  double simulated_ns = experiment_ns(rig, row->setup, budget);
  double simulated_alone_ns = experiment_ns(rig, setup_alone(row->setup), budget);
  double simulated_loss_ns = simulated_ns - simulated_alone_ns;
  return fabs(simulated_loss_ns - measured_loss_ns(calibration, row)) / row->ns.median;
}

/* Over the rows that show the footprint, or an even spread of them. NAN if there are none. */
static double error_over_rows(const Results *calibration, const Rig *rig, FootprintKind kind,
                              int64_t *budget) {
  const Measurement **rows = allocate(calibration->count, sizeof(Measurement *));
  size_t count = 0;
  for (size_t i = 0; i < calibration->count; i++) {
    if (!shows_footprint(calibration, &calibration->measurements[i], &rig->machine, kind)) continue;
    rows[count] = &calibration->measurements[i];
    count++;
  }

  double error = count > 0 ? 0 : NAN;
  size_t taken = MIN(count, (size_t)MOST_ROWS);
  for (size_t i = 0; i < taken; i++)
    error += error_of_row(calibration, rows[i * count / taken], rig, budget);
  free(rows);
  return error;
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
