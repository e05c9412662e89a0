/* Telling the reader what a fit found, and which of its figures the rows really showed. */
#include "core/analysis/fit.h"

#include "core/formats/machine_file.h"
#include <stdio.h>

static const char *basis(bool fitted) { return fitted ? "fitted" : "assumed"; }

cJSON *fit_machine_json(const Fit *fit, const char *name) {
  MemoryEvidence evidence = memory_fit_evidence(&fit->memory);
  MachineLabels labels = {
      .name = name,
      .source = "Fitted to the calibration rows of a results file.",
      .memory_basis = basis(evidence.memory.latency),
      .transfer_basis = basis(false),
      .idle_transfer_basis = basis(false),
      .costs_basis = basis(false),
  };
  for (int level = 0; level < fit->rig.machine.levels; level++)
    labels.cache_bases[level] = basis(evidence.caches[level].latency);
  for (int level = 0; level < fit->rig.machine.tlb_levels; level++)
    labels.tlb_bases[level] = basis(evidence.tlb_entries[level]);
  for (int i = 0; i < COST_FITS; i++) {
    if (!fit->costs[i].fitted) continue;
    switch (fit->costs[i].part) {
    case PART_KERNEL: labels.costs_basis = basis(true); break;
    case PART_TRANSFER: labels.transfer_basis = basis(true); break;
    case PART_IDLE_TRANSFER: labels.idle_transfer_basis = basis(true); break;
    }
  }
  return machine_write(&fit->rig.machine, &labels);
}

/* The figures */

static Label cache_title(int level) {
  Label title;
  snprintf(title.text, sizeof title.text, "L%d", level + 1);
  return title;
}

static void add_figure(cJSON *figures, const char *subject, const char *property, double value,
                       Unit unit, const char *source) {
  Text name = {0};
  text_add(&name, "%s%s", subject, property);
  cJSON *figure = json_append_object(figures);
  json_add_text(figure, "name", &name);
  PUT(figure, {"value", value}, {"unit", .text = unit_names[unit]},
      {"text", .text = format_in(value, unit).text}, {"source", .text = source});
}

static void add_time(cJSON *figures, const char *subject, const char *property, Time time,
                     bool fitted) {
  add_figure(figures, subject, property, in_ns(time), UNIT_NS, basis(fitted));
}

static void add_read_times(cJSON *figures, const char *title, const AccessCost *cost,
                           LevelEvidence evidence) {
  add_time(figures, title, " latency", cost->by[false][false], evidence.latency);
  add_time(figures, title, ", a line in sequence", cost->by[true][false], evidence.stream);
}

static void add_memory(cJSON *figures, const Machine *machine, MemoryEvidence evidence) {
  for (int level = 0; level < machine->levels; level++) {
    const CacheLevel *cache = &machine->caches[level];
    double size_bytes = shape_entries(cache->shape) * (1 << machine->line_shift);
    add_figure(figures, cache_title(level).text, " effective capacity", size_bytes, UNIT_BYTES,
               basis(evidence.caches[level].capacity));
    add_read_times(figures, cache_title(level).text, &cache->cost, evidence.caches[level]);
  }
  add_read_times(figures, "Memory", &machine->memory, evidence.memory);
  add_figure(figures, "First-level TLB", " entries", shape_entries(machine->tlbs[0]), UNIT_NONE,
             basis(evidence.tlb_entries[0]));
  add_figure(figures, "Second-level TLB", " entries", shape_entries(machine->tlbs[1]), UNIT_NONE,
             basis(evidence.tlb_entries[1]));
  add_time(figures, "Second-level TLB hit", "", machine->tlb2_hit, evidence.tlb2_hit);
  add_time(figures, "Page walk", "", machine->walk, evidence.walk);
}

/* A turnover that the rows did not ask for is left out, since none would be an endless one. */
static void add_turnover(cJSON *figures, const Machine *machine) {
  if (machine->turnover == 0) return;
  add_time(figures, cache_title(machine->levels - 1).text, " filled once by outside traffic in",
           machine->turnover, true);
}

cJSON *fit_figures_json(const Fit *fit) {
  const Machine *machine = &fit->rig.machine;
  cJSON *figures = cJSON_CreateArray();
  add_figure(figures, "Reading the clock", "", in_ns(fit->rig.clock_time), UNIT_NS,
             fit->clock_measured ? "measured" : "assumed");
  add_memory(figures, machine, memory_fit_evidence(&fit->memory));
  add_turnover(figures, machine);
  for (AmountKind kind = 0; kind < AMOUNTS; kind++)
    add_figure(figures, amounts[kind].title, "", fit->amounts[kind].value, amounts[kind].unit,
               basis(fit->amounts[kind].fitted));
  for (int i = 0; i < COST_FITS; i++)
    add_time(figures, fit->costs[i].title, "", fit->costs[i].time, fit->costs[i].fitted);
  return figures;
}
