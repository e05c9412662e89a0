#include "core/analysis/amount_fit.h"

#include "core/analysis/trial.h"
#include <math.h>

enum { MOST_ROWS = 12 };

/* Both are in summed error. */
#define ALIKE 1e-3        /* The rows cannot tell two amounts apart. */
#define CLEARLY_WORSE 0.5 /* The search has passed the best amount. */

/* A baseline may make fewer accesses than its row, so times are compared per access. NAN if the
 * baseline was not measured. */
static double measured_ns(const Amount *amount, const Results *calibration, Setup setup) {
  double ns = results_median_ns(calibration, setup) / results_accesses(calibration, setup);
  if (!amount->baseline) return ns;
  Setup baseline = amount->baseline(setup);
  return ns - results_median_ns(calibration, baseline) / results_accesses(calibration, baseline);
}

static double simulated_ns(const Amount *amount, const Results *calibration, const Rig *rig,
                           Setup setup, int64_t *budget) {
  double ns = experiment_ns(rig, setup, budget) / results_accesses(calibration, setup);
  if (!amount->baseline) return ns;
  Setup baseline = amount->baseline(setup);
  return ns - experiment_ns(rig, baseline, budget) / results_accesses(calibration, baseline);
}

static bool is_usable(const Amount *amount, const Results *calibration, const Rig *rig,
                      const Measurement *row) {
  if (!amount->shown_by(row->setup, &rig->machine) || !experiment_is_quick(rig, row->setup))
    return false;
  return row->ns.median != 0 && !isnan(measured_ns(amount, calibration, row->setup));
}

/* Over the rows that show the figure, or an even spread of them. NAN if there are none. */
static double error_over_rows(const Amount *amount, const Results *calibration, const Rig *rig,
                              int64_t *budget) {
  const Measurement **rows = allocate(calibration->count, sizeof(Measurement *));
  size_t count = 0;
  for (size_t i = 0; i < calibration->count; i++) {
    const Measurement *row = &calibration->measurements[i];
    if (!is_usable(amount, calibration, rig, row)) continue;
    rows[count] = row;
    count++;
  }

  double error = count > 0 ? 0 : NAN;
  size_t taken = MIN(count, (size_t)MOST_ROWS);
  for (size_t i = 0; i < taken; i++) {
    const Measurement *row = rows[i * count / taken];
    double difference_ns = simulated_ns(amount, calibration, rig, row->setup, budget) -
                           measured_ns(amount, calibration, row->setup);
    error += fabs(difference_ns) * results_accesses(calibration, row->setup) / row->ns.median;
  }
  free(rows);
  return error;
}

static void set_value(AmountFit *fit, Rig *rig, double value) {
  const Amount *amount = &amounts[fit->kind];
  fit->value = amount->whole ? floor(value) : value;
  amount->set(rig, fit->value);
}

bool amount_fit_step(AmountFit *fit, const Results *calibration, Rig *rig, int64_t *budget) {
  const Amount *amount = &amounts[fit->kind];
  set_value(fit, rig, amount->largest(rig) * fit->step / amount->steps);
  double error = error_over_rows(amount, calibration, rig, budget);
  if (fit->step == 0 || error < fit->best_error - ALIKE) {
    fit->best_error = error;
    fit->least = fit->value;
  }
  if (error <= fit->best_error + ALIKE) fit->most = fit->value;
  fit->step++;
  if (fit->step <= amount->steps && error < fit->best_error + CLEARLY_WORSE) return false;

  fit->step = 0;
  fit->fitted = isfinite(fit->best_error);
  double middle = (fit->least + fit->most) / 2;
  set_value(fit, rig, fit->fitted ? middle : amount_assumed(fit->kind, calibration, rig));
  return true;
}
