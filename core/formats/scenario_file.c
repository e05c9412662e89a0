#include "core/formats/scenario_file.h"

#include "core/formats/machine_file.h"
#include "core/template/template.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

#define MAX_TOTAL_LINES 16e6

/* In the order of Happening's bits. */
static const char *const happening_names[] = {
    "phase", "turn", "switch", "space",  "call",     "wake",  "work",     "instruction", "branch",
    "lap",   "pass", "batch",  "access", "dispatch", "stage", "interval", NULL};

static bool read_kernel(const cJSON *json, Scenario *scenario, Error *error) {
  Kernel *kernel = &scenario->kernel;
  int arch = 0, ibpb = IBPB_CONDITIONAL, scheduler = ROUND_ROBIN, os = OS_LINUX,
      forget = FORGET_NONE;
  if (!json_known_keys(json,
                       WORDS("arch", "tagging", "asid_bits", "flush", "pti", "ibpb", "scheduler",
                             "slice", "tick", "wake_preempts", "instructions", "os", "forget",
                             "vector_bytes"),
                       error) ||
      !json_choice(json, "arch", arch_names, &arch, error) ||
      !json_choice(json, "ibpb", WORDS("off", "conditional", "always"), &ibpb, error) ||
      !json_choice(json, "scheduler", WORDS("round-robin", "eevdf"), &scheduler, error) ||
      !json_choice(json, "os", WORDS("linux", "macos"), &os, error) ||
      !json_choice(json, "forget", WORDS("none", "tmp", "acc"), &forget, error))
    return false;

  Time linux_slice = 700000 * NS * (1 + ilogb(MIN(scenario->cores, 8))), linux_tick = 4000000 * NS;
  *kernel = (Kernel){.arch = &archs[arch],
                     .asid_bits = 16,
                     .flush = true,
                     .ibpb = (Ibpb)ibpb,
                     .scheduler = (Scheduler)scheduler,
                     .slice = scheduler == EEVDF ? linux_slice : linux_tick,
                     .tick = scheduler == EEVDF ? linux_tick : 0,
                     .os = (Os)os,
                     .forget = (Forget)forget};
  int tagging = kernel->arch->tagging;
  double vector_bytes = kernel->arch->vector_bytes;
  if (!json_choice(json, "tagging", tagging_names, &tagging, error) ||
      !json_int(json, "asid_bits", 2, 16, &kernel->asid_bits, error) ||
      !json_bool(json, "flush", &kernel->flush, error) ||
      !json_bool(json, "pti", &kernel->pti, error) ||
      !json_bool(json, "wake_preempts", &kernel->wake_preempts, error) ||
      !json_time(json, "slice", &kernel->slice, error) ||
      !json_time(json, "tick", &kernel->tick, error) ||
      !json_int(json, "instructions", 1, 1000000, &kernel->instructions, error) ||
      !json_number(json, "vector_bytes", (Range){0, 16 * KIB, UNIT_BYTES, true}, &vector_bytes,
                   error))
    return false;
  kernel->tagging = (Tagging)tagging;
  kernel->vector_bytes = (int)vector_bytes;
  if (kernel->slice < NS) return fail(error, "slice: must be at least 1 ns");
  if (kernel->arch->kernel_table && tagging != TAGGING_NONE)
    return fail(error, "tagging: xv6 has no tags");
  if (tagging == TAGGING_ASID &&
      tags_usable(kernel->asid_bits, kernel->pti) <= (uint32_t)scenario->cores)
    return fail(error, "asid_bits: the usable ASIDs must outnumber the cores");
  return true;
}

bool cores_read(const cJSON *object, const char *key, int cores, uint64_t *mask, Error *error) {
  const cJSON *list = cJSON_GetObjectItem(object, key);
  *mask = list ? 0 : UINT64_MAX >> (64 - cores);
  for (const cJSON *item = list && cJSON_IsArray(list) ? list->child : list; item;
       item = item == list ? NULL : item->next) {
    double core;
    if (!json_quantity(item, (Range){0, cores - 1, .whole = true}, &core, error))
      return fail_in(error, "%s", key);
    *mask |= 1ull << (int)core;
  }
  return *mask || fail(error, "%s: must name a core", key);
}

static bool read_disturbance(const cJSON *json, int cores, Disturbance *disturbance, Error *error) {
  return json_known_keys(json, WORDS("every", "lasts", "cores"), error) &&
         json_time(json, "every", &disturbance->every, error) &&
         json_time(json, "lasts", &disturbance->lasts, error) &&
         cores_read(json, "cores", cores, &disturbance->cores, error) &&
         (disturbance->every || !disturbance->lasts || fail(error, "every: must be more than 0"));
}

static bool read_steal(const cJSON *json, Scenario *scenario, Error *error) {
  return read_disturbance(json, scenario->cores, &scenario->steal, error);
}

static bool read_interrupts(const cJSON *json, Scenario *scenario, Error *error) {
  return read_disturbance(json, scenario->cores, &scenario->interrupts, error);
}

static bool read_arrivals(const cJSON *json, Scenario *scenario, Error *error) {
  double rate = 1;
  if (!json) return true;
  if (!json_known_keys(json, WORDS("pipe", "rate"), error) ||
      !json_number(json, "rate", (Range){1, 1e8}, &rate, error))
    return false;
  scenario->arrivals.gap = llround(1e9 * NS / rate);
  return symbols_channel(&scenario->symbols, json_text(json, "pipe", ""), false,
                         &scenario->arrivals.channel, error) ||
         fail_in(error, "pipe");
}

/* A list of happenings, or an object with that list as "at". */
static bool read_grain(const cJSON *json, Grain *grain, Error *error) {
  if (cJSON_IsObject(json)) {
    if (!json_known_keys(json, WORDS("at", "first", "foreground"), error) ||
        !json_int(json, "first", 1, INT32_MAX, &grain->first, error) ||
        !json_bool(json, "foreground", &grain->foreground, error))
      return false;
    json = cJSON_GetObjectItem(json, "at");
  }
  for (const cJSON *item = cJSON_IsArray(json) ? json->child : NULL; item; item = item->next) {
    int bit;
    if (!json_word(item, happening_names, &bit, error)) return false;
    grain->stops |= 1u << bit;
  }
  return grain->stops || fail(error, "must list what to stop at");
}

static bool read_grains(const cJSON *json, Scenario *scenario, Error *error) {
  if (!json) {
    unsigned phases = ON_PHASE | ON_TURN | ON_WAKE | ON_INSTRUCTION | ON_BRANCH | ON_LAP;
    scenario->grains[0] = (Grain){"turn", ON_TURN};
    scenario->grains[1] = (Grain){"phase", phases};
    scenario->grains[2] = (Grain){"access", phases | ON_ACCESS};
    scenario->grain_count = 2 + scenario->uses_memory;
    scenario->stops = scenario->grains[scenario->grain_count - 1].stops;
    return true;
  }
  if (!cJSON_IsObject(json) || !json->child || cJSON_GetArraySize(json) > MAX_GRAINS)
    return fail(error, "must be an object of 1 to %d lists", MAX_GRAINS);
  const cJSON *member;
  cJSON_ArrayForEach (member, json) {
    Grain *grain = &scenario->grains[scenario->grain_count++];
    if (!*member->string || strlen(member->string) >= sizeof grain->name)
      return fail(error, "a name must have 1 to 23 bytes");
    snprintf(grain->name, sizeof grain->name, "%s", member->string);
    if (!read_grain(member, grain, error)) return fail_in(error, "%s", grain->name);
    scenario->stops |= grain->stops;
  }
  return true;
}

cJSON *scenario_machine(const cJSON *json, const Scope *names, const cJSON *choice, Error *error) {
  cJSON *own = NULL, *override = NULL, *machine = NULL;
  if (template_fill(cJSON_GetObjectItem(json, "machine"), names, NULL, &own, error))
    machine = machine_describe(choice ? choice : own, error);
  if (!machine) {
    error_prefix(error, "machine");
  } else if (template_fill(cJSON_GetObjectItem(json, "override"), names, NULL, &override, error) &&
             (!override || cJSON_IsObject(override) || fail(error, "must be an object"))) {
    json_merge(machine, override);
  } else {
    error_prefix(error, "override");
    cJSON_Delete(machine);
    machine = NULL;
  }
  cJSON_Delete(own);
  cJSON_Delete(override);
  return machine;
}

static bool read_machine(const cJSON *json, const Scope *names, const cJSON *choice,
                         Machine *machine, Error *error) {
  cJSON *description = scenario_machine(json, names, choice, error);
  bool ok = description && (machine_read(description, machine, error) || fail_in(error, "machine"));
  cJSON_Delete(description);
  return ok;
}

bool scenario_count_lines(const Scenario *scenario, double *total, Error *error) {
  const Machine *machine = &scenario->machine;
  if (!scenario->uses_memory) return true;
  for (const CacheLevel *level = machine->caches; level < machine->caches + machine->levels;
       level++)
    *total += (double)cache_slots_of(level->shape) * (level->shared ? 1 : scenario->cores);
  for (int level = 0; level < machine->tlb_levels; level++)
    *total += (double)cache_slots_of(machine->tlbs[level]) * scenario->cores;
  return *total <= MAX_TOTAL_LINES ||
         fail(error,
              "machine: the caches and TLBs of all cores and variants may hold at most %s lines",
              format_number(MAX_TOTAL_LINES).text);
}

/* Refuses, before anything runs, what is certain to pass a limit. */
static bool check_size(const Scenario *scenario, Error *error) {
  double lines = 0, events = 0, accesses = 0,
         most_accesses = MAX_ACCESSES / (double)access_work(scenario);
  if (!scenario_count_lines(scenario, &lines, error)) return false;
  if (scenario->duration || scenario->switches) return true;
  bool foreground = false;
  for (const TaskSpec *task = scenario->tasks; task < scenario->tasks + scenario->task_count;
       task++) {
    if (task->background) continue;
    foreground = true;
    events += program_events(&task->program, &accesses);
    if (isinf(events))
      return fail(error,
                  "never ends: %s repeats forever. Give the scenario a \"duration\", or make the "
                  "task \"background\"",
                  task->name);
  }
  if (!foreground)
    return fail(error,
                "never ends: every task is in the background. Give the scenario a \"duration\"");
  if (events > MAX_EVENTS)
    return fail(error, "too much work: %s events, and the limit is %s", format_number(events).text,
                format_number(MAX_EVENTS).text);
  if (accesses > most_accesses)
    return fail(error, "too much work: %s accesses, and the limit is %s",
                format_number(accesses).text, format_number(most_accesses).text);
  return true;
}

static bool read_filled(const cJSON *json, const Scope *names, Scenario *scenario, Error *error) {
  static const struct {
    const char *key;
    bool (*read)(const cJSON *, Scenario *, Error *);
  } parts[] = {{"kernel", read_kernel},
               {"steal", read_steal},
               {"interrupts", read_interrupts},
               {"arrivals", read_arrivals},
               {"grains", read_grains}};
  if (!json_int(json, "cores", 1, MAX_CORES, &scenario->cores, error) ||
      !json_time(json, "duration", &scenario->duration, error) ||
      !json_time(json, "interval", &scenario->interval, error) ||
      !json_int(json, "switches", 0, INT32_MAX, &scenario->switches, error) ||
      !json_int(json, "batch", 0, INT32_MAX, &scenario->batch, error))
    return false;
  scenario->symbols.cores = scenario->cores;
  if (!tasks_read(cJSON_GetObjectItem(json, "tasks"), names, scenario, error)) return false;
  for (size_t i = 0; i < COUNT(parts); i++)
    if (!parts[i].read(cJSON_GetObjectItem(json, parts[i].key), scenario, error))
      return fail_in(error, "%s", parts[i].key);
  return check_size(scenario, error);
}

Scenario *scenario_read(const cJSON *json, const Scope *names, const cJSON *machine, Error *error) {
  static const char *const keys[] = {"cores",    "duration", "switches", "batch",
                                     "tasks",    "kernel",   "steal",    "interrupts",
                                     "arrivals", "grains",   "interval"};
  Scenario *scenario = allocate(1, sizeof *scenario);
  const cJSON *seed = scope_find(names, "seed");
  scenario->seed = cJSON_IsNumber(seed) ? (uint64_t)seed->valueint : 1;
  scenario->cores = 1;
  scenario->symbols.machine = &scenario->machine;
  cJSON *filled = cJSON_CreateObject();
  bool ok = read_machine(json, names, machine, &scenario->machine, error) &&
            (traces_read(cJSON_GetObjectItem(json, "traces"), &scenario->symbols, error) ||
             fail_in(error, "traces"));
  for (size_t i = 0; ok && i < COUNT(keys); i++) {
    cJSON *part;
    ok = template_fill(cJSON_GetObjectItem(json, keys[i]), names, "program", &part, error) ||
         fail_in(error, "%s", keys[i]);
    if (part) cJSON_AddItemToObject(filled, keys[i], part);
  }
  ok = ok && read_filled(filled, names, scenario, error);
  cJSON_Delete(filled);
  if (ok) return scenario;
  scenario_free(scenario);
  return NULL;
}

void scenario_free(Scenario *scenario) {
  if (!scenario) return;
  for (size_t i = 0; i < scenario->task_count; i++) free(scenario->tasks[i].program.ops);
  free(scenario->tasks);
  free(scenario->groups);
  symbols_free(&scenario->symbols);
  free(scenario);
}
