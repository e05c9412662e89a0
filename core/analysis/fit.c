#include "core/analysis/fit.h"

#include "core/formats/machine_file.h"
#include "core/util/data.h"
#include <math.h>
#include <string.h>

#define MAX_COST_NS 1e7

static const char *const store_keys[STORES] = {"l1", "l2", "l3", "tlb", "tlb2"};
static const char *const store_titles[STORES] = {"L1", "L2", "L3", "First-level TLB",
                                                 "Second-level TLB"};
static const char *const series_keys[SERIES] = {"read", "write", "stream_read", "stream_write"};

static double tidy(double ns) { return round(fmin(fmax(ns, 0), MAX_COST_NS) * 1000) / 1000; }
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
  Machine textbook;
  Error error;
  if (!machine_read(fit->rig.machine, &textbook, &error)) abort();
  memory_fit_init(&fit->memory, calibration, &textbook, fit->rig.clock_ns);
}

void fit_free(Fit *fit) {
  memory_fit_free(&fit->memory);
  results_free(&fit->calibration);
  cJSON_Delete(fit->rig.machine);
  cJSON_Delete(fit->rig.kernel);
  cJSON_Delete(fit->figures);
}

/* The costs of an access served by a level, where the level past the last cache is memory. */
static void write_access_costs(Fit *fit, cJSON *part, const char *title, int level) {
  const Series *series = fit->memory.series;
  for (int i = 0; i < SERIES; i++) {
    /* A write costs what a read does unless rows say otherwise. */
    const Costs *costs = &series[series[i].count ? i : i & ~1].costs;
    double ns = 0;
    for (int cost = 0; cost <= level; cost++) ns += costs->values[cost];
    json_set(part, series_keys[i], cJSON_CreateNumber(tidy(ns)));
    if (i % 2 == PARAM_READ)
      add_figure(fit, title, i ? ", a line in sequence" : " latency", tidy(ns), UNIT_NS,
                 basis(costs->seen[level]));
  }
  set_text(part, "basis", basis(series->costs.seen[level]));
}

static cJSON *write_shape(Fit *fit, StoreKind kind) {
  const Store *store = &fit->memory.stores[kind];
  bool tlb = kind >= STORE_TLB, seen = fit->memory.series->costs.seen[miss_cost(kind)];
  double size = (double)store->shape.sets * store->shape.ways * (tlb ? 1 : fit->rig.line_bytes);
  cJSON *part = part_of(fit, store_keys[kind]);
  set_number(part, tlb ? "entries" : "size", size);
  if (kind != STORE_TLB) set_number(part, "ways", store->shape.ways);
  if (store->shape.policy != POLICY_LRU)
    set_text(part, "policy", policy_names[store->shape.policy]);
  if (!tlb) json_set(part, "shared", cJSON_CreateBool(store->shared));
  set_text(part, "basis", basis(seen));
  add_figure(fit, store_titles[kind], tlb ? " entries" : " effective capacity", size,
             tlb ? UNIT_NONE : UNIT_BYTES, basis(seen));
  return part;
}

static void write_memory(Fit *fit) {
  cJSON *machine = fit->rig.machine;
  int levels = fit->memory.stores[STORE_L3].present ? 3 : 2;
  set_text(machine, "name", "Fitted machine");
  set_text(machine, "source", "Fitted to the calibration rows of a results file.");
  set_number(machine, "line", fit->rig.line_bytes);
  set_number(machine, "page", fit->rig.page_bytes);
  for (int level = 0; level < levels; level++)
    write_access_costs(fit, write_shape(fit, (StoreKind)level), store_titles[level], level);
  if (levels == 2) cJSON_ReplaceItemInObject(machine, "l3", cJSON_CreateNull());
  write_access_costs(fit, part_of(fit, "memory"), "Memory", levels);

  const Costs *costs = &fit->memory.series->costs;
  double hit_ns = tidy(costs->values[miss_cost(STORE_TLB)]);
  double walk_ns = tidy(hit_ns + costs->values[miss_cost(STORE_TLB2)]);
  write_shape(fit, STORE_TLB);
  set_number(write_shape(fit, STORE_TLB2), "hit", hit_ns);
  set_number(machine, "walk", walk_ns);
  add_figure(fit, "Second-level TLB hit", "", hit_ns, UNIT_NS,
             basis(costs->seen[miss_cost(STORE_TLB)]));
  add_figure(fit, "Page walk", "", walk_ns, UNIT_NS, basis(costs->seen[miss_cost(STORE_TLB2)]));
  PUT(machine, {"stream_walk", tidy(fit->memory.stream_walk)});
  cJSON_AddBoolToObject(machine, "pair_prefetch", fit->memory.pair_prefetch);
  add_figure(fit, "Lines fetched by a miss in L2", "", 1 + fit->memory.pair_prefetch, UNIT_NONE,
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

enum { LOSS_STEPS = 8 };  /* Eighths of a cache, up to twice its size. */
#define CLEARLY_WORSE 0.5 /* In summed error: the search has passed the best amount. */

static double size_of(const Fit *fit, int level) {
  return level < 0 ? 0 : json_value(part_of(fit, store_keys[level]), "size");
}

/* Tries one amount of foreign data in a private cache. Returns true after the last. */
static bool try_sleep_loss(Fit *fit, StoreKind level, int64_t *budget) {
  cJSON *part = part_of(fit, store_keys[level]);
  if (fit->memory.stores[level].shared) return true;
  double size = size_of(fit, (int)level),
         bytes = fmin(size * fit->sleep.step / LOSS_STEPS, 16 * MIB);
  json_set(part, "sleep_loss", cJSON_CreateNumber(bytes));
  double error = idle_error(fit, size_of(fit, (int)level - 1), size, budget);
  if (fit->sleep.step == 0 || error < fit->sleep.best_error) {
    fit->sleep.best_error = error;
    fit->sleep.best_bytes = bytes;
  }
  if (!isnan(error) && ++fit->sleep.step <= 2 * LOSS_STEPS &&
      error < fit->sleep.best_error + CLEARLY_WORSE)
    return false;
  set_number(part, "sleep_loss", fit->sleep.best_bytes);
  add_figure(fit, store_titles[level], " taken by others during a sleep", fit->sleep.best_bytes,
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
  } else if (fit->sleep.level <= STORE_L2) {
    fit->sleep.level += try_sleep_loss(fit, fit->sleep.level, budget);
  } else {
    adjust(fit, &adjustments[fit->adjustment++], budget);
    fit->done = fit->adjustment == COUNT(adjustments);
  }
}

const char *fit_lacks(const Fit *fit, Setup setup) {
  if (experiment_role(setup.experiment) != ROLE_CHECK) return NULL;
  const Series *series = &fit->memory.series[setup.pattern * 2 + setup.access];
  for (size_t row = 0; row < series->count; row++)
    if (series->passes[row].line_a_page == (setup.pages > 0)) return NULL;
  return setup.pages ? "the file has no tlb-solo rows to fit"
                     : "the file has no solo rows of this pattern and access to fit";
}
