#include "core/analysis/correction.h"

#include "core/analysis/trial.h"
#include <math.h>

/* Several times what a default file needs. Any rows past it keep their estimates. */
#define MOST_ACCESSES 10e6

static void correct_row(SoloSeries *series, size_t row, const Rig *rig, int64_t *budget) {
  SoloPass *pass = &series->passes[row];
  double pass_ns = experiment_ns(rig, pass->setup, budget) - in_ns(rig->clock_time);
  if (isnan(pass_ns)) return;
  double estimate_ns = observation_predict(&series->observations[row], &series->costs);
  pass->correction_ns = pass_ns / pass->accesses - estimate_ns;
}

bool correction_step(Correction *correction, MemoryFit *fit, Rig *rig, int64_t *budget) {
  MemoryModel *model = &fit->model;
  if (correction->series == SOLO_SERIES) {
    memory_model_fit_costs(model);
    memory_fit_write(fit, &rig->machine);
    return true;
  }

  SoloSeries *series = &model->series[correction->series];
  if (correction->row == series->count) {
    correction->series++;
    correction->row = 0;
    return false;
  }
  Setup setup = series->passes[correction->row].setup;
  bool is_chase = setup.pattern == PARAM_CHASE;
  if (is_chase && experiment_is_quick(rig, setup) && correction->accesses < MOST_ACCESSES) {
    correct_row(series, correction->row, rig, budget);
    correction->accesses += experiment_accesses(rig, setup);
  }
  correction->row++;
  return false;
}
