/* The "tasks" and "traces" of a scenario. */
#include "core/formats/scenario_file.h"
#include "core/formats/trace.h"
#include "core/hardware/memory.h"
#include "core/template/template.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAX_PROGRAM_BYTES = 16 * MIB, MAX_PROCESS_BYTES = 23, MAX_TRACE_LINES = 4000000 };

/* What is known of each address space while tasks are being read. */
typedef struct {
  const char *process;
  uint64_t shared_pages, next_page;
} Space;

typedef struct {
  Scenario *scenario;
  Space *spaces;
  size_t space_count, ops, program_bytes;
  int copy, copies; /* Of the entry being read. No copies if it does not ask for them. */
  Error *error;
} Reader;

static SpaceId find_space(Reader *reader, const char *process) {
  for (size_t i = 0; process && i < reader->space_count; i++)
    if (reader->spaces[i].process && strcmp(reader->spaces[i].process, process) == 0)
      return (SpaceId)i;
  APPEND(reader->spaces, reader->space_count, (Space){process});
  return (SpaceId)(reader->space_count - 1);
}

static bool read_registers(const cJSON *json, Registers *registers, Error *error) {
  double acc = 0, tmp = 0, vector = 0;
  Range range = {-1e15, 1e15, .whole = true};
  bool ok = json_known_keys(json, WORDS("acc", "tmp", "vector"), error) &&
            json_number(json, "acc", range, &acc, error) &&
            json_number(json, "tmp", range, &tmp, error) &&
            json_number(json, "vector", range, &vector, error);
  *registers = (Registers){(int64_t)acc, (int64_t)tmp, (int64_t)vector};
  return ok || fail_in(error, "registers");
}

static bool read_program(Reader *reader, const cJSON *template, const Scope *outer, int member,
                         TaskSpec *task) {
  cJSON *index = cJSON_CreateObject();
  PUT(index, {"i", member}, {"copy", reader->copy});
  Text text = {0};
  bool ok = template ? template_text(template, &(Scope){index, outer}, ", ", &text, reader->error)
                     : fail(reader->error, "missing");
  reader->program_bytes += MAX(json_size_bytes(template), text.length);
  if (reader->program_bytes > MAX_PROGRAM_BYTES)
    ok = fail(reader->error, "all tasks' programs together may be at most 16 MiB long");
  char *source = text_take(&text);
  ok = ok && program_read(source, &reader->scenario->symbols, &task->program, reader->error);
  free(source);
  cJSON_Delete(index);
  if (!ok) return fail_in(reader->error, "program");
  if ((reader->ops += task->program.count) > MAX_TOTAL_OPS)
    return fail(reader->error, "program: all programs together may have at most %s operations",
                format_number(MAX_TOTAL_OPS).text);
  OpKind first = task->program.ops[0].kind;
  return !task->blocked || first == OP_READ || first == OP_WAIT ||
         fail(reader->error, "blocked: the program must begin with read or wait");
}

/* A, B, … Z, AA, as spreadsheet columns go. */
static void name_by_position(size_t position, char *name) {
  if (position >= 26) name_by_position(position / 26 - 1, name);
  name[strlen(name)] = (char)('A' + position % 26);
}

static bool read_group(Reader *reader, const cJSON *json, const Scope *names) {
  Scenario *scenario = reader->scenario;
  Error *error = reader->error;
  Group group = {.first = (int)scenario->task_count, .count = 1, .period = 100000000 * NS};
  TaskSpec model = {.group = (int)scenario->group_count};
  const char *name = NULL, *process = NULL;
  bool kernel = false;
  int nice = 0, colour = -1;
  if (!json_known_keys(json,
                       WORDS("name", "count", "process", "kernel", "program", "cores", "nice",
                             "background", "blocked", "protect", "quota", "period", "registers",
                             "copies", "colour"),
                       error) ||
      !json_string(json, "name", &name, error) || !json_string(json, "process", &process, error) ||
      !json_int(json, "count", 0, MAX_TASKS, &group.count, error) ||
      !json_bool(json, "kernel", &kernel, error) ||
      !cores_read(json, "cores", scenario->cores, &model.affinity, error) ||
      !json_int(json, "nice", -20, 19, &nice, error) ||
      !json_int(json, "colour", 0, 99, &colour, error) ||
      !json_bool(json, "background", &model.background, error) ||
      !json_bool(json, "blocked", &model.blocked, error) ||
      !json_bool(json, "protect", &model.protect, error) ||
      !json_time(json, "quota", &group.quota, error) ||
      !json_time(json, "period", &group.period, error) ||
      !read_registers(cJSON_GetObjectItem(json, "registers"), &model.registers, error))
    return false;
  if (group.first + group.count > MAX_TASKS)
    return fail(error, "count: more than %d tasks in all", MAX_TASKS);
  if (process && strlen(process) > MAX_PROCESS_BYTES)
    return fail(error, "process: must have at most %d bytes", MAX_PROCESS_BYTES);
  if (!group.period) return fail(error, "period: must be more than 0");
  if (name && (!*name || strlen(name) + (reader->copies > 0) >= sizeof group.name))
    return fail(error, "name: must have 1 to %d bytes", 23 - (reader->copies > 0));
  snprintf(group.name, sizeof group.name, "%s", name ? name : "");
  if (reader->copies || !name)
    name_by_position(reader->copies ? (size_t)reader->copy : scenario->task_count, group.name);
  double weight = 1024; /* Each step of nice is worth a quarter. */
  for (int step = 0; step < abs(nice); step++) weight = nice < 0 ? weight * 1.25 : weight / 1.25;
  model.weight = (int)round(weight);

  APPEND(scenario->groups, scenario->group_count, group);
  for (int member = 0; member < group.count; member++) {
    TaskSpec task = model;
    task.colour = colour < 0 ? (int)scenario->task_count : colour + reader->copy;
    if (!name && !reader->copies)
      name_by_position(scenario->task_count, task.name);
    else
      snprintf(task.name, sizeof task.name, group.count > 1 ? "%s%d" : "%s", group.name,
               member + 1);
    task.space = kernel ? KERNEL_SPACE : find_space(reader, process);
    scenario->protects |= task.protect;
    APPEND(scenario->tasks, scenario->task_count, task);
    if (!read_program(reader, cJSON_GetObjectItem(json, "program"), names, member,
                      &scenario->tasks[scenario->task_count - 1]))
      return false;
  }
  return true;
}

static bool read_entry(Reader *reader, const cJSON *json, const Scope *names) {
  reader->copy = reader->copies = 0;
  if (!json_int(json, "copies", 1, 26, &reader->copies, reader->error)) return false;
  do {
    if (reader->scenario->group_count == MAX_TASKS) return fail(reader->error, "too many entries");
    if (!read_group(reader, json, names)) return false;
  } while (++reader->copy < reader->copies);
  return true;
}

static uint64_t pages_used(const Scenario *scenario, const TaskSpec *task, bool shared) {
  uint64_t pages = 0;
  for (const Op *op = task->program.ops; op < task->program.ops + task->program.count; op++)
    if (op->shared == shared) pages = MAX(pages, op_pages(op, &scenario->symbols));
  return pages;
}

/* Shared memory comes first in each address space, then each thread's own. */
static bool lay_out_memory(Reader *reader) {
  Scenario *scenario = reader->scenario;
  TaskSpec *end = scenario->tasks + scenario->task_count;
  for (const TaskSpec *task = scenario->tasks; task < end; task++) {
    Space *space = &reader->spaces[task->space];
    space->shared_pages = MAX(space->shared_pages, pages_used(scenario, task, true));
  }
  for (TaskSpec *task = scenario->tasks; task < end; task++) {
    Space *space = &reader->spaces[task->space];
    task->first_page = space->shared_pages + space->next_page;
    space->next_page += pages_used(scenario, task, false);
    scenario->uses_memory |= space->shared_pages + space->next_page > 0;
    if (space->shared_pages + space->next_page > 1 << PAGE_BITS)
      return fail(reader->error, "tasks: a process may use at most %s pages",
                  format_number(1 << PAGE_BITS).text);
  }
  return true;
}

bool tasks_read(const cJSON *tasks, const Scope *names, Scenario *scenario, Error *error) {
  if (!cJSON_IsArray(tasks)) return fail(error, "tasks: must be a list");
  Reader reader = {scenario, .error = error};
  find_space(&reader, NULL); /* The kernel's. */
  bool ok = true;
  int index = 0;
  for (const cJSON *group = tasks->child; ok && group; group = group->next, index++)
    ok = read_entry(&reader, group, names) || fail_in(error, "tasks[%d]", index);
  ok = ok && (scenario->task_count || fail(error, "tasks: there are none")) &&
       lay_out_memory(&reader);
  scenario->spaces = (int)reader.space_count;
  free(reader.spaces);
  return ok;
}

static int ascending(const void *a, const void *b) {
  uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
  return (x > y) - (x < y);
}

/* A real program's pages lie far apart. They are renumbered from 0, keeping their order. */
static void pack_pages(Trace *trace, int page_shift) {
  uint64_t *pages = allocate(trace->count, sizeof *pages), offset_mask = (1ull << page_shift) - 1;
  for (size_t i = 0; i < trace->count; i++) pages[i] = trace->accesses[i] >> page_shift;
  qsort(pages, trace->count, sizeof *pages, ascending);
  for (size_t i = 0; i < trace->count; i++)
    if (i == 0 || pages[i] != pages[trace->pages - 1]) pages[trace->pages++] = pages[i];
  for (size_t i = 0; i < trace->count; i++) {
    uint64_t page = trace->accesses[i] >> page_shift;
    const uint64_t *found = bsearch(&page, pages, (size_t)trace->pages, sizeof page, ascending);
    trace->accesses[i] =
        (uint64_t)(found - pages) << page_shift | (trace->accesses[i] & offset_mask);
  }
  free(pages);
}

static bool read_trace(const char *text, const Machine *machine, size_t room, Trace *trace,
                       Error *error) {
  TraceAccess *accesses;
  size_t count;
  if (!trace_parse(text, strlen(text), &accesses, &count, error)) return false;
  for (size_t i = 0; i < count && trace->count <= room; i++) {
    uint64_t last = (accesses[i].address + accesses[i].size_bytes - 1) >> machine->line_shift;
    for (uint64_t line = accesses[i].address >> machine->line_shift; line <= last; line++)
      APPEND(trace->accesses, trace->count, line << 1 | accesses[i].write);
  }
  free(accesses);
  if (trace->count > room)
    return fail(error, "more than %s accesses in all traces", format_number(MAX_TRACE_LINES).text);
  pack_pages(trace, machine->page_shift - machine->line_shift + 1);
  return true;
}

bool traces_read(const cJSON *traces, Symbols *symbols, Error *error) {
  if (traces && (!cJSON_IsObject(traces) || cJSON_GetArraySize(traces) > 8))
    return fail(error, "must be an object of at most 8 texts");
  size_t room = MAX_TRACE_LINES;
  const cJSON *item;
  cJSON_ArrayForEach (item, traces) {
    if (!cJSON_IsString(item)) return fail(error, "%.40s: must be text", item->string);
    APPEND(symbols->traces, symbols->trace_count, (Trace){strdup(item->string)});
    Trace *trace = &symbols->traces[symbols->trace_count - 1];
    if (!read_trace(item->valuestring, symbols->machine, room, trace, error))
      return fail_in(error, "%.40s", item->string);
    room -= trace->count;
  }
  return true;
}
