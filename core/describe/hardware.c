/* What is inside the CPU, the TLB, the caches and the predictor, for the views that show them. */
#include "core/describe/describe.h"
#include "core/kernel/kernel.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { SHOWN_LINES = 4096, SHOWN_ENTRIES = 256, SHOWN_CORES = 2 };

static bool taken(const Core *core, Action action) { return core->path[action] != NOT_TAKEN; }

static int task_index(const Task *task) { return task && task->spec ? task->id : -1; }

static cJSON *describe_path(const Sim *sim) {
  const Core *core = &sim->cores[sim->event.core];
  cJSON *steps = cJSON_CreateArray();
  const Step *first = sim->scenario->kernel.arch->steps, *step = first;
  bool entered = false, swapped = false;
  for (int action = 0; action < ACTIONS; action++) entered |= taken(core, (Action)action);
  do {
    const char *function =
        step->function[(swapped ? core->incoming->entry : core->entry) == BY_CALL];
    bool passed = entered && (core->stage == USER_MODE || step - first < core->stage);
    swapped |= step->action == SWAP;
    if (!path_can_take(sim->scenario, step->action)) continue;
    PUT(json_append_object(steps), {"action", .text = action_names[step->action]},
        {"function", .text = function ? function : ""},
        {"status", .text = taken(core, step->action) ? "taken"
                           : passed                  ? "skipped"
                                                     : "ahead"},
        {"cost_ns", in_ns(MAX(core->path[step->action], 0))});
  } while (step++->action != RESUME);
  return steps;
}

/* Addresses follow from a task's number and its place in its program. */
static Label register_value(const Task *task, const Registers *registers, ShownRegister shown) {
  Label label;
  int64_t numbers[] = {0x4010 + 0x2340 * task->id + 4 * registers->pc,
                       0x7fe0 - 0x120 * task->id,
                       registers->acc,
                       registers->tmp,
                       0xc3d0 + 0x1000 * task->id,
                       0,
                       registers->vector};
  bool address = shown == REG_PC || shown == REG_SP || shown == REG_KERNEL_SP;
  snprintf(label.text, sizeof label.text,
           shown == REG_RETURN ? "sched"
           : address           ? "%04" PRIx64
                               : "%" PRId64,
           numbers[shown]);
  return label;
}

/* Where the copy that counts is: "cpu", "latch" or "home". NULL while there is none. */
static const char *register_place(const Sim *sim, const Core *core, const Task *task,
                                  ShownRegister shown) {
  bool holds = task == core->incoming && core->stage == USER_MODE;
  if (shown == REG_VECTOR) return core->vector_live && core->vector_owner == task ? "cpu" : "home";
  if (shown > REG_TMP) return holds ? NULL : core->stack_owner == task ? "cpu" : "home";
  bool unsaved = task == core->outgoing && !taken(core, SAVE_USER);
  bool restored = task == core->incoming && taken(core, RESTORE_USER);
  if (!holds && !unsaved && !restored) return "home";
  return shown == REG_PC && !holds && sim->scenario->kernel.arch->latch[0] ? "latch" : "cpu";
}

static cJSON *describe_cpu(const Sim *sim) {
  const Kernel *kernel = &sim->scenario->kernel;
  const Arch *arch = kernel->arch;
  const Core *core = &sim->cores[sim->event.core];
  const CoreTags *tags = &sim->tags.cores[core->id];
  const char *latch = arch->latch[core->current->entry == BY_CALL];
  bool kernel_table = arch->kernel_table && taken(core, ISOLATE_IN) && !taken(core, ISOLATE_OUT);
  cJSON *cpu = cJSON_CreateObject();
  PUT(cpu, {"user_mode", core->stage == USER_MODE && in_user_space(core->current)},
      {"latch", .text = latch ? latch : ""}, {"table_register", .text = arch->table_register},
      {"tag", tags->tag}, {"stack", task_index(core->stack_owner)},
      {"table", kernel_table ? -1 : page_owner(sim->scenario, tags->loaded, 0)});
  cJSON_AddItemToObject(cpu, "path", describe_path(sim));
  cJSON *homes = cJSON_AddArrayToObject(cpu, "homes"),
        *values = cJSON_AddArrayToObject(cpu, "values");
  cJSON *names = cJSON_AddArrayToObject(cpu, "registers");
  for (int shown = 0; shown < SHOWN_REGISTERS && arch->registers[shown]; shown++) {
    cJSON_AddItemToArray(names, cJSON_CreateString(arch->registers[shown]));
    for (const Task *task = sim->tasks; task < sim->tasks + 2 && task->spec; task++) {
      const char *place = register_place(sim, core, task, (ShownRegister)shown);
      if (!place) continue;
      Label value = register_value(
          task, strcmp(place, "home") == 0 ? &task->saved : &core->registers, (ShownRegister)shown);
      PUT(json_append_object(values), {"task", task->id}, {"register", shown},
          {"place", .text = place}, {"text", .text = value.text});
    }
  }
  for (const Home *home = arch->homes; home->name; home++)
    PUT(json_append_object(homes), {"name", .text = home->name},
        {"container", .text = arch->containers[home->container]},
        {"bytes", home->first == REG_VECTOR ? kernel->vector_bytes : home->bytes},
        {"first", home->first}, {"last", home->last});
  return cpu;
}

static void add_tag_holders(cJSON *tlb, const Sim *sim, int core) {
  cJSON *holders = cJSON_AddArrayToObject(tlb, "holders");
  const Tags *tags = &sim->tags;
  int count = tags->tagging == TAGGING_PCID ? PCID_SLOTS
              : tags->tagging == TAGGING_ASID
                  ? (int)MIN(tags->numbers, (uint32_t)sim->scenario->spaces) - 1
                  : 0;
  for (int number = 1; number <= MIN(count, 16); number++) {
    int space = tags->tagging == TAGGING_PCID ? tags->cores[core].slots[number - 1].space : -1;
    for (int other = 1; tags->tagging == TAGGING_ASID && other < sim->scenario->spaces; other++) {
      Asid asid = tags->spaces[other].asid, reserved = tags->cores[core].reserved;
      bool current = asid.generation == tags->generation ||
                     (asid.generation == reserved.generation && asid.number == reserved.number);
      if (asid.number == (uint32_t)number && current) space = other;
    }
    cJSON_AddItemToArray(
        holders, cJSON_CreateNumber(
                     space > KERNEL_SPACE ? page_owner(sim->scenario, (SpaceId)space, 0) : -1));
  }
}

static cJSON *describe_tlb(const Sim *sim) {
  int core = sim->event.core;
  const Tlb *tlb = &sim->memory.cores[core].tlb;
  const Cache *cache = &tlb->caches[0];
  const Task *task = sim->cores[core].incoming;
  cJSON *object = cJSON_CreateObject(), *entries = cJSON_AddArrayToObject(object, "entries");
  PUT(object, {"task", task_index(task)}, {"generation", sim->tags.generation},
      {"accesses", task->unsettled.accesses}, {"walks", task->unsettled.walks});
  add_tag_holders(object, sim, core);
  for (uint32_t i = 0; i < MIN(cache->shape.sets * cache->shape.ways, SHOWN_ENTRIES); i++) {
    int32_t slot = cache_slot(cache, i / cache->shape.ways, i % cache->shape.ways);
    cJSON *entry = json_append_object(entries);
    uint64_t key = cache->keys[slot];
    PUT(entry, {"slot", slot});
    if (key == NO_KEY) continue;
    SpaceId space = tlb->owners[0][slot];
    VirtualPage page = key & ((1 << PAGE_BITS) - 1);
    PUT(entry, {"tag", tlb_key_tag(key) == GLOBAL_TAG ? -1 : (int)tlb_key_tag(key)}, {"page", page},
        {"frame", memory_colour(&sim->memory, space, page)},
        {"task", space == KERNEL_SPACE ? -1 : page_owner(sim->scenario, space, page)});
  }
  return object;
}

/* A letter for each line: its task's, in capitals if it is dirty. A big cache shows its first sets.
 */
static void add_cache(cJSON *caches, const Sim *sim, int core, int level) {
  const Machine *machine = &sim->scenario->machine;
  const Cache *cache = sim->memory.cores[core].hierarchy.caches[level];
  CacheShape shape = cache->shape;
  Text lines = {0};
  for (uint32_t set = 0; set < MIN(shape.sets, SHOWN_LINES / shape.ways); set++)
    for (uint32_t way = 0; way < shape.ways; way++) {
      int32_t slot = cache_slot(cache, set, way);
      char letter = '.';
      if (cache->keys[slot] != NO_KEY) {
        LineOrigin origin = memory_origin(&sim->memory, cache->keys[slot]);
        int task = page_owner(sim->scenario, origin.space,
                              origin.virtual_line >> (machine->page_shift - machine->line_shift));
        letter = (char)(task < 0 ? '?' : (cache->dirty[slot] ? 'A' : 'a') + task);
      }
      text_add_bytes(&lines, &letter, 1);
    }
  cJSON *object = json_append_object(caches);
  PUT(object, {"level", level + 1}, {"core", machine->caches[level].shared ? -1 : core},
      {"sets", shape.sets}, {"ways", shape.ways},
      {"bytes", (double)shape.sets * shape.ways * (1 << machine->line_shift)},
      {"read_ns", in_ns(machine->caches[level].cost.by[0][0])});
  json_add_text(object, "lines", &lines);
}

static cJSON *describe_caches(const Sim *sim) {
  const Machine *machine = &sim->scenario->machine;
  cJSON *object = cJSON_CreateObject(), *caches = cJSON_AddArrayToObject(object, "caches");
  cJSON *running = cJSON_AddArrayToObject(object, "running");
  int cores = MIN(sim->scenario->cores, SHOWN_CORES);
  for (int core = 0; core < cores; core++)
    cJSON_AddItemToArray(running, cJSON_CreateNumber(task_index(sim->cores[core].current)));
  for (int level = 0; level < machine->levels; level++)
    for (int core = 0; core < (machine->caches[level].shared ? 1 : cores); core++)
      add_cache(caches, sim, core, level);
  return object;
}

static cJSON *describe_predictor(const Sim *sim) {
  const Prediction *table = sim->cores[sim->event.core].predictor;
  cJSON *entries = cJSON_CreateArray();
  for (int i = 0; i < MIN(sim->scenario->machine.predictor_entries, SHOWN_ENTRIES); i++)
    PUT(json_append_object(entries), {"site", table[i].site},
        {"task", table[i].site ? page_owner(sim->scenario, table[i].space, 0) : -1});
  return entries;
}

static cJSON *describe_programs(const Sim *sim) {
  cJSON *programs = cJSON_CreateArray();
  for (const Task *task = sim->tasks; task < sim->tasks + 2 && task->spec; task++) {
    cJSON *ops = cJSON_CreateArray();
    for (const Op *op = task->spec->program.ops; op->kind != OP_EXIT; op++) {
      Label text;
      snprintf(text.text, sizeof text.text, op->kind == OP_LOAD ? "%s %" PRId64 : "%s",
               op->kind == OP_AGAIN ? "again" : op_names[op->kind], op->amount);
      cJSON_AddItemToArray(ops, cJSON_CreateString(text.text));
    }
    cJSON_AddItemToArray(programs, ops);
  }
  return programs;
}

cJSON *describe_for_view(const Run *run, const char *view) {
  const Sim *sim = run->sim;
  static cJSON *(*const describers[])(const Sim *) = {describe_tlb,       describe_caches,
                                                      describe_cpu,       describe_path,
                                                      describe_predictor, describe_programs};
  int found = find_word(WORDS("tlb", "caches", "cpu", "path", "predictor", "programs"), view);
  return found < (sim->scenario->uses_memory ? 0 : 2) ? NULL : describers[found](sim);
}
