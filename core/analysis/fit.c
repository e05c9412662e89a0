#include "core/analysis/fit.h"

#include "core/formats/machine_file.h"
#include "core/util/data.h"
#include <math.h>
#include <string.h>

static const char *const cache_keys[] = {"l1", "l2", "l3"};
static const char *const cache_titles[] = {"L1", "L2", "L3"};

static double tidy(double ns) { return in_ns(fitted_time(ns)); }
static const char *basis(bool fitted) { return fitted ? "fitted" : "assumed"; }

static cJSON *part_of(const Fit *fit, const char *key) {
  return cJSON_GetObjectItem(fit->rig.machine, key);
}

static void set_number(cJSON *object, const char *key, double value) {
  json_set(object, key, cJSON_CreateNumber(value));
}

static void set_text(cJSON *object, const char *key, const char *text) {
  json_set(object, key, cJSON_CreateString(text));
}

static void add_figure(Fit *fit, const char *subject, const char *property, double value, Unit unit,
                       const char *source) {
  Text name = {0};
  text_add(&name, "%s%s", subject, property);
  PUT(json_append_object(fit->figures), {"name", .text = name.data}, {"value", value},
      {"unit", .text = unit_names[unit]}, {"text", .text = format_in(value, unit).text},
      {"source", .text = source});
  free(name.data);
}

static cJSON *describe_kernel(const cJSON *machine) {
  const char *arch = json_text(machine, "arch", ""),
             *tagging = json_text(machine, "tlb_tagging", "");
  const char *meltdown = json_text(cJSON_GetObjectItem(machine, "mitigations"), "meltdown", "");
  cJSON *kernel = cJSON_CreateObject();
  /* Timer ticks are left out: the solo rows already hold their cost. */
  PUT(kernel, {"arch", .text = find_word(WORDS("arm64", "aarch64"), arch) < 0 ? "x86-64" : "arm64"},
      {"slice", .text = "1000 s"});
  if (find_word(tagging_names, tagging) >= 0) PUT(kernel, {"tagging", .text = tagging});
  if (strstr(meltdown, "PTI")) cJSON_AddTrueToObject(kernel, "pti");
  return kernel;
}

void fit_init(Fit *fit, const Results *results) {
  *fit = (Fit){results_with_role(results, ROLE_CALIBRATION), .figures = cJSON_CreateArray()};
  const Results *calibration = &fit->calibration;
  double clock_ns = results_median_ns(calibration, (Setup){EXPERIMENT_CLOCK});
  double cpus = json_value(results->machine, "allowed_cpus");
  fit->rig = (Rig){data_load("machines/", "textbook"),
                   describe_kernel(results->machine),
                   results->line_bytes,
                   results->page_bytes,
                   cpus >= 1 ? (int)fmin(cpus, MAX_CORES) : 2,
                   tidy(clock_ns)};
  add_figure(fit, "Reading the clock", "", fit->rig.clock_ns, UNIT_NS,
             isnan(clock_ns) ? "assumed" : "measured");
  Error error;
  if (!machine_read(fit->rig.machine, &fit->machine, &error)) abort();
  memory_fit_init(&fit->memory, calibration, &fit->machine, fit->rig.clock_ns);
}

void fit_free(Fit *fit) {
  memory_fit_free(&fit->memory);
  results_free(&fit->calibration);
  cJSON_Delete(fit->rig.machine);
  cJSON_Delete(fit->rig.kernel);
  cJSON_Delete(fit->figures);
}

static void write_access_costs(Fit *fit, cJSON *part, const char *title, const AccessCost *cost,
                               LevelEvidence evidence) {
  const Time *chased = cost->by[false];
  const Time *sequential = cost->by[true];
  set_number(part, "read", in_ns(chased[false]));
  set_number(part, "write", in_ns(chased[true]));
  set_number(part, "stream_read", in_ns(sequential[false]));
  set_number(part, "stream_write", in_ns(sequential[true]));
  set_text(part, "basis", basis(evidence.latency));
  add_figure(fit, title, " latency", in_ns(chased[false]), UNIT_NS, basis(evidence.latency));
  add_figure(fit, title, ", a line in sequence", in_ns(sequential[false]), UNIT_NS,
             basis(evidence.stream));
}

static void write_policy(cJSON *part, CacheShape shape) {
  if (shape.policy != POLICY_LRU) set_text(part, "policy", policy_names[shape.policy]);
}

static void write_cache(Fit *fit, int level, LevelEvidence evidence) {
  const CacheLevel *cache = &fit->machine.caches[level];
  double size_bytes = shape_entries(cache->shape) * fit->rig.line_bytes;
  cJSON *part = part_of(fit, cache_keys[level]);
  set_number(part, "size", size_bytes);
  set_number(part, "ways", cache->shape.ways);
  write_policy(part, cache->shape);
  json_set(part, "shared", cJSON_CreateBool(cache->shared));
  add_figure(fit, cache_titles[level], " effective capacity", size_bytes, UNIT_BYTES,
             basis(evidence.capacity));
  write_access_costs(fit, part, cache_titles[level], &cache->cost, evidence);
}

static void write_tlb(Fit *fit, const char *key, const char *title, CacheShape shape, bool fitted) {
  cJSON *part = part_of(fit, key);
  set_number(part, "entries", shape_entries(shape));
  if (shape.sets > 1) set_number(part, "ways", shape.ways);
  write_policy(part, shape);
  set_text(part, "basis", basis(fitted));
  add_figure(fit, title, " entries", shape_entries(shape), UNIT_NONE, basis(fitted));
}

static void write_memory(Fit *fit) {
  memory_fit_write(&fit->memory, &fit->machine);
  MemoryEvidence evidence = memory_fit_evidence(&fit->memory);
  const Machine *machine = &fit->machine;
  cJSON *json = fit->rig.machine;
  set_text(json, "name", "Fitted machine");
  set_text(json, "source", "Fitted to the calibration rows of a results file.");
  set_number(json, "line", fit->rig.line_bytes);
  set_number(json, "page", fit->rig.page_bytes);
  for (int level = 0; level < (int)COUNT(cache_keys); level++) {
    if (level < machine->levels)
      write_cache(fit, level, evidence.caches[level]);
    else
      cJSON_ReplaceItemInObject(json, cache_keys[level], cJSON_CreateNull());
  }
  write_access_costs(fit, part_of(fit, "memory"), "Memory", &machine->memory, evidence.memory);

  write_tlb(fit, "tlb", "First-level TLB", machine->tlbs[0], evidence.tlb_entries[0]);
  write_tlb(fit, "tlb2", "Second-level TLB", machine->tlbs[1], evidence.tlb_entries[1]);
  set_number(part_of(fit, "tlb2"), "hit", in_ns(machine->tlb2_hit));
  set_number(json, "walk", in_ns(machine->walk));
  add_figure(fit, "Second-level TLB hit", "", in_ns(machine->tlb2_hit), UNIT_NS,
             basis(evidence.tlb2_hit));
  add_figure(fit, "Page walk", "", in_ns(machine->walk), UNIT_NS, basis(evidence.walk));
  set_number(json, "stream_walk", machine->stream_walk_permille / 1000.0);
  cJSON_AddBoolToObject(json, "pair_prefetch", machine->pair_prefetch);
  add_figure(fit, "Lines fetched by a miss in L2", "", machine->pair_prefetch ? 2 : 1, UNIT_NONE,
             "assumed");
}

static void write_footprint(Fit *fit) {
  const FootprintFit *footprint = &fit->footprint;
  add_figure(fit, "Kernel pages touched by a call", "", footprint->values[FOOTPRINT_PAGES],
             UNIT_NONE, basis(footprint->fitted[FOOTPRINT_PAGES]));
  add_figure(fit, "Kernel data touched for a task", "", footprint->values[FOOTPRINT_BYTES],
             UNIT_BYTES, basis(footprint->fitted[FOOTPRINT_BYTES]));
}

/* Costs that one experiment shows. They move together, in the textbook machine's proportions. */
typedef struct {
  const char *title, *part;
  const char *keys[6];
  Setup setups[3]; /* The first that the file has is used. With none, they stay assumed. */
  int times;       /* That a sample pays them, where the figure is their sum. */
} Adjustment;

#define TRIP(...)                                                                                  \
  { EXPERIMENT_PINGPONG, __VA_ARGS__ }
static const Adjustment adjustments[] = {
    {"System call",
     "costs",
     {"trap", "registers", "syscall", "isolate"},
     {{EXPERIMENT_SYSCALL}},
     1},
    {"Pipe read or write, in the kernel", "costs", {"pipe"}, {{EXPERIMENT_SELF_PIPE}}},
    {"Waking, picking and switching",
     "costs",
     {"wake", "pick", "vector_kib", "swap", "finish"},
     {TRIP(.peer = PEER_THREAD), TRIP(.peer = PEER_PROCESS)},
     2},
    {"Changing address space", "costs", {"address_space"}, {TRIP(.peer = PEER_PROCESS)}},
    {"Futex call, in the kernel", "costs", {"futex"}, {TRIP(.channel = CHANNEL_CONDVAR)}},
    {"Waking an idle core",
     "costs",
     {"idle_wake"},
     {TRIP(.placement = PLACEMENT_CROSS), TRIP(.placement = PLACEMENT_CROSS, .peer = PEER_PROCESS),
      TRIP(.placement = PLACEMENT_FREE)}},
    {"Moving a task, beyond waking a core", "costs", {"migrate"}, {{EXPERIMENT_MOVE}}},
    {"Timer tick", "costs", {"tick"}},
    {"Predictor barrier", "costs", {"barrier"}},
    {"Mispredicted branch", "costs", {"mispredict"}},
    {"Taking a line from another core",
     "transfer",
     {"read", "write"},
     {{EXPERIMENT_HANDOVER, .access = PARAM_WRITE}}},
    {"Taking lines in sequence, each",
     "transfer",
     {"stream_read", "stream_write"},
     {{EXPERIMENT_HANDOVER, .pattern = PARAM_SEQUENTIAL, .access = PARAM_WRITE}}},
};

static const Measurement *row_for(const Fit *fit, const Adjustment *adjustment) {
  const Measurement *row = NULL;
  for (size_t i = 0; !row && i < COUNT(adjustment->setups) && adjustment->setups[i].experiment; i++)
    row = results_find(&fit->calibration, adjustment->setups[i]);
  return row;
}

static void scale_costs(cJSON *part, const cJSON *textbook, const char *const *keys, double scale) {
  for (const char *const *key = keys; *key; key++) {
    const cJSON *cost = cJSON_GetObjectItem(textbook, *key);
    if (!cost) cost = cJSON_GetObjectItem(textbook, *keys); /* A write, which costs as its read. */
    json_set(part, *key, cJSON_CreateNumber(tidy(scale * cost->valuedouble)));
  }
}

/* The secant method: a sample's time is close to linear in any one cost. NAN if the cost does not
 * move it. `free_ns` is the time with the cost at zero. */
static double find_scale(Fit *fit, const Adjustment *adjustment, const cJSON *textbook,
                         const Measurement *row, double free_ns, int64_t *budget) {
  enum { STEPS = 3 };
  double scale = 1, last_scale = 0, last_ns = free_ns;
  for (int step = 0; step < STEPS; step++) {
    scale_costs(part_of(fit, adjustment->part), textbook, adjustment->keys, scale);
    double ns = experiment_ns(&fit->rig, row->setup, budget);
    if (!(fabs(ns - last_ns) > 0)) return step ? scale : NAN;
    double slope = (ns - last_ns) / (scale - last_scale);
    last_scale = scale;
    last_ns = ns;
    scale = fmax(scale + (row->ns.median - ns) / slope, 0);
  }
  return scale;
}

static void adjust(Fit *fit, const Adjustment *adjustment, int64_t *budget) {
  const Measurement *row = row_for(fit, adjustment);
  Setup setup = row ? row->setup : adjustment->setups[0];
  cJSON *part = part_of(fit, adjustment->part), *textbook = cJSON_Duplicate(part, true);
  scale_costs(part, textbook, adjustment->keys, 0);
  double free_ns = experiment_ns(&fit->rig, setup, budget);
  double scale = row ? find_scale(fit, adjustment, textbook, row, free_ns, budget) : NAN;
  scale_costs(part, textbook, adjustment->keys, isnan(scale) ? 1 : scale);
  cJSON_Delete(textbook);
  if (!isnan(scale)) set_text(part, "basis", "fitted");
  double ns = adjustment->times
                  ? (experiment_ns(&fit->rig, setup, budget) - free_ns) / adjustment->times
                  : json_value(part, adjustment->keys[0]);
  add_figure(fit, adjustment->title, "", tidy(ns), UNIT_NS, basis(!isnan(scale)));
}

/* Over the idle-solo rows that fit this level but not the one above. NAN if there are none. */
static double idle_error(const Fit *fit, double above_bytes, double size_bytes, int64_t *budget) {
  enum { MOST_ROWS = 6 };
  double error = 0;
  int rows = 0;
  for (size_t i = 0; i < fit->calibration.count && rows < MOST_ROWS; i++) {
    const Measurement *row = &fit->calibration.measurements[i];
    if (row->setup.experiment != EXPERIMENT_IDLE_SOLO || row->setup.bytes <= above_bytes ||
        row->setup.bytes > size_bytes || row->ns.median == 0)
      continue;
    error += fabs(experiment_ns(&fit->rig, row->setup, budget) / row->ns.median - 1);
    rows++;
  }
  return rows ? error : NAN;
}

enum { SLEEP_LEVELS = 2 }; /* L1 and L2. */
enum { LOSS_STEPS = 8 };   /* Eighths of a cache, up to twice its size. */
#define CLEARLY_WORSE 0.5  /* In summed error: the search has passed the best amount. */

static double size_of(const Fit *fit, int level) {
  return level < 0 ? 0 : json_value(part_of(fit, cache_keys[level]), "size");
}

/* Tries one amount of foreign data in a private cache. Returns true after the last. */
static bool try_sleep_loss(Fit *fit, int level, int64_t *budget) {
  cJSON *part = part_of(fit, cache_keys[level]);
  if (fit->machine.caches[level].shared) return true;
  double size = size_of(fit, level), bytes = fmin(size * fit->sleep.step / LOSS_STEPS, 16 * MIB);
  json_set(part, "sleep_loss", cJSON_CreateNumber(bytes));
  double error = idle_error(fit, size_of(fit, level - 1), size, budget);
  if (fit->sleep.step == 0 || error < fit->sleep.best_error) {
    fit->sleep.best_error = error;
    fit->sleep.best_bytes = bytes;
  }
  if (!isnan(error) && ++fit->sleep.step <= 2 * LOSS_STEPS &&
      error < fit->sleep.best_error + CLEARLY_WORSE)
    return false;
  set_number(part, "sleep_loss", fit->sleep.best_bytes);
  add_figure(fit, cache_titles[level], " taken by others during a sleep", fit->sleep.best_bytes,
             UNIT_BYTES, basis(!isnan(error)));
  fit->sleep.step = 0;
  return true;
}

void fit_step(Fit *fit, int64_t *budget) {
  if (!fit->memory_done) {
    fit->memory_done = memory_fit_step(&fit->memory, budget);
    if (fit->memory_done) write_memory(fit);
  } else if (!fit->footprint_done) {
    fit->footprint_done = footprint_fit_step(&fit->footprint, &fit->calibration, &fit->rig, budget);
    if (fit->footprint_done) write_footprint(fit);
  } else if (fit->sleep.level < SLEEP_LEVELS) {
    fit->sleep.level += try_sleep_loss(fit, fit->sleep.level, budget);
  } else {
    adjust(fit, &adjustments[fit->adjustment++], budget);
    fit->done = fit->adjustment == COUNT(adjustments);
  }
}

const char *fit_lacks(const Fit *fit, Setup setup) {
  if (experiment_role(setup.experiment) != ROLE_CHECK) return NULL;
  if (memory_fit_has_rows_for(&fit->memory, setup)) return NULL;
  return setup.pages ? "the file has no tlb-solo rows to fit"
                     : "the file has no solo rows of this pattern and access to fit";
}
