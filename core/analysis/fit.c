#include "core/analysis/fit.h"

#include "core/formats/machine_file.h"
#include "core/kernel/sched/class.h"
#include <math.h>
#include <string.h>

/* The kernel that the probe said it ran on. Its slice is endless, which leaves out timer ticks: the
 * solo rows already hold their cost. */
static KernelConfig probed_kernel(const cJSON *machine) {
  bool is_arm = find_word(WORDS("arm64", "aarch64"), json_text(machine, "arch", "")) >= 0;
  KernelConfig kernel =
      kernel_config_default(is_arm ? &arch_arm64 : &arch_x86_64, default_sched_class, 1);
  kernel.slice = 1000000 * MS;

  int tagging = find_word(tagging_names, json_text(machine, "tlb_tagging", ""));
  if (tagging >= 0) kernel.tagging = (Tagging)tagging;
  const char *meltdown = json_text(cJSON_GetObjectItem(machine, "mitigations"), "meltdown", "");
  kernel.pti = strstr(meltdown, "PTI") != NULL;
  return kernel;
}

void fit_init(Fit *fit, const Results *results) {
  *fit = (Fit){
      .calibration = results_with_role(results, ROLE_CALIBRATION),
      .kernel_pages.kind = FOOTPRINT_PAGES,
      .task_bytes.kind = FOOTPRINT_BYTES,
      .l1_sleep.level = 0,
      .l2_sleep.level = 1,
  };
  double clock_ns = results_median_ns(&fit->calibration, (Setup){EXPERIMENT_CLOCK});
  double cpus = json_value(results->machine, "allowed_cpus");
  fit->clock_measured = !isnan(clock_ns);
  fit->rig = (Rig){
      .machine = machine_textbook(),
      .kernel = probed_kernel(results->machine),
      .cpus = cpus >= 1 ? (int)fmin(cpus, MAX_CORES) : 2,
      .clock_time = fitted_time(clock_ns),
  };
  memory_fit_init(&fit->memory, &fit->calibration, &fit->rig.machine, in_ns(fit->rig.clock_time));
}

void fit_free(Fit *fit) {
  memory_fit_free(&fit->memory);
  results_free(&fit->calibration);
}

void fit_step(Fit *fit, int64_t *budget) {
  const Results *rows = &fit->calibration;
  Rig *rig = &fit->rig;
  switch (fit->stage) {
  case FIT_MEMORY:
    if (!memory_fit_step(&fit->memory, budget)) break;
    memory_fit_write(&fit->memory, &rig->machine);
    fit->stage = FIT_KERNEL_PAGES;
    break;
  case FIT_KERNEL_PAGES:
    if (footprint_fit_step(&fit->kernel_pages, rows, rig, budget)) fit->stage = FIT_TASK_BYTES;
    break;
  case FIT_TASK_BYTES:
    if (footprint_fit_step(&fit->task_bytes, rows, rig, budget)) fit->stage = FIT_L1_SLEEP;
    break;
  case FIT_L1_SLEEP:
    if (sleep_fit_step(&fit->l1_sleep, rows, rig, budget)) fit->stage = FIT_L2_SLEEP;
    break;
  case FIT_L2_SLEEP:
    if (sleep_fit_step(&fit->l2_sleep, rows, rig, budget)) fit->stage = FIT_COSTS;
    break;
  case FIT_COSTS:
    fit->costs[fit->costs_done] = cost_fit(fit->costs_done, rows, rig, budget);
    fit->costs_done++;
    if (fit->costs_done == COST_FITS) fit->stage = FIT_DONE;
    break;
  case FIT_DONE: break;
  }
}

const char *fit_lacks(const Fit *fit, Setup setup) {
  if (experiment_role(setup.experiment) != ROLE_CHECK) return NULL;
  if (memory_fit_has_rows_for(&fit->memory, setup)) return NULL;
  return setup.pages > 0 ? "the file has no tlb-solo rows to fit"
                         : "the file has no solo rows of this pattern and access to fit";
}
