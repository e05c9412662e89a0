/* An experiment as a scenario file, so that a reader can run a prediction, and change it. */
#include "core/analysis/experiment.h"

#include "core/formats/program_text.h"

static void add_words(cJSON *json, Setup setup) {
  Label description = setup_describe(setup);
  Text title = {0};
  text_add(&title, "%s", experiment_names[setup.experiment]);
  if (*description.text) text_add(&title, ": %s", description.text);
  json_add_text(json, "title", &title);
  PUT(json, {"question", .text = "How long does one sample take?"},
      {"answer", .text = "The median of the timed samples is {samples.median_ns:time}."},
      {"answer_value", .text = "{samples.median_ns}"});
}

/* An experiment's tasks are either all threads of one process, or each a process. */
static void add_tasks(cJSON *json, Scenario *scenario) {
  Workload *workload = &scenario->workload;
  ProgramContext context = {&scenario->machine, scenario->cores, &workload->symbols};
  bool are_threads =
      workload->task_count > 1 && workload->tasks[0].space == workload->tasks[1].space;
  cJSON *tasks = cJSON_AddArrayToObject(json, "tasks");
  for (size_t id = 0; id < workload->task_count; id++) {
    const TaskSpec *spec = &workload->tasks[id];
    cJSON *task = json_append_object(tasks);
    if (are_threads) PUT(task, {"process", .text = "probe"});
    for (int core = 0; core < scenario->cores; core++)
      if (spec->affinity == core_bit(core)) PUT(task, {"cores", core});
    if (spec->background) cJSON_AddTrueToObject(task, "background");
    Text program = {0};
    program_write(&spec->program, context, &program);
    json_add_text(task, "program", &program);
  }
}

/* These are the settings that a rig may have changed from the defaults. */
static void add_kernel(cJSON *json, const KernelConfig *config) {
  cJSON *kernel = cJSON_AddObjectToObject(json, "kernel");
  PUT(kernel, {"arch", .text = config->arch->name}, {"slice", in_ns(config->slice)},
      {"tagging", .text = tagging_names[config->tagging]});
  if (config->pti) cJSON_AddTrueToObject(kernel, "pti");
}

static void add_override(cJSON *json, const Machine *machine, Shortcuts shortcuts) {
  cJSON *override = cJSON_AddObjectToObject(json, "override");
  PUT(override, {"sample", 1 << shortcuts.sample_shift});
  if (shortcuts.no_footprint) PUT(override, {"kernel_pages", 0}, {"task_footprint", 0});
  if (shortcuts.l3_sets == 0) return;
  double lines = (double)shortcuts.l3_sets * machine->caches[L3].shape.ways;
  PUT(cJSON_AddObjectToObject(override, "l3"), {"size", lines * (1 << machine->line_shift)});
}

cJSON *experiment_file(const Rig *rig, Setup setup, const cJSON *machine) {
  Scenario *scenario = experiment_scenario(rig, setup, LIKELY);
  if (!scenario) return NULL;
  cJSON *json = cJSON_CreateObject();
  PUT(json, {"format", .text = "switchlab-scenario"}, {"version", 1});
  add_words(json, setup);
  PUT(json, {"cores", scenario->cores});
  add_tasks(json, scenario);
  add_kernel(json, &rig->kernel);
  cJSON_AddItemToObject(json, "machine", cJSON_Duplicate(machine, true));
  add_override(json, &rig->machine, experiment_shortcuts(rig, setup));
  scenario_free(scenario);
  return json;
}
