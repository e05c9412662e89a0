#include "core/workload/program.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const char *const op_names[] = {
    "load",  "square", "add",    "mul",    "compute", "branch",  "sweep",  "touch",   "trace",
    "start", "stop",   "reply",  "repeat", "forever", "lock",    "unlock", "syscall", "read",
    "write", "wait",   "signal", "sleep",  "yield",   "migrate", "flush",  "exit",    NULL};

typedef struct {
  const char *at;
  Symbols *symbols;
  Program *program;
  Error *error;
} Reader;

bool symbols_channel(Symbols *symbols, const char *name, bool lock, int *channel, Error *error) {
  if (!symbols->channel_index)
    symbols->channel_index = allocate(2 * MAX_CHANNELS, sizeof(uint16_t));
  ChannelName wanted = {.lock = lock};
  if (!*name || strlen(name) >= sizeof wanted.name)
    return fail(error, "needs a name of 1 to 23 characters");
  uint16_t hash = 0;
  for (size_t i = 0; name[i]; i++) {
    wanted.name[i] = (char)tolower((unsigned char)name[i]);
    hash = (uint16_t)((hash + wanted.name[i]) * 40503u);
  }
  uint16_t *index = symbols->channel_index;
  while (index[hash] && strcmp(symbols->channels[index[hash] - 1].name, wanted.name) != 0) hash++;
  if (!index[hash]) {
    if (symbols->channel_count == MAX_CHANNELS)
      return fail(error, "more than %d pipes and locks", MAX_CHANNELS);
    APPEND(symbols->channels, symbols->channel_count, wanted);
    index[hash] = (uint16_t)symbols->channel_count;
  }
  *channel = index[hash] - 1;
  return symbols->channels[*channel].lock == lock ||
         fail(error, "\"%s\" is both a lock and a pipe", name);
}

void symbols_free(Symbols *symbols) {
  for (size_t i = 0; i < symbols->trace_count; i++) {
    free(symbols->traces[i].name);
    free(symbols->traces[i].accesses);
  }
  free(symbols->traces);
  free(symbols->channels);
  free(symbols->channel_index);
}

static Label read_word(Reader *reader) {
  reader->at += strspn(reader->at, " \t");
  size_t length = strcspn(reader->at, " \t\r\n,;()");
  Label word;
  snprintf(word.text, sizeof word.text, "%.*s", (int)MIN(length, sizeof word.text), reader->at);
  reader->at += length;
  return word;
}

static bool read_amount(Reader *reader, Range range, double scale, int64_t *amount) {
  static const char *const examples[] = {"a number", "a size such as 64KiB", "a time such as 10us"};
  cJSON number = {.type = cJSON_Number};
  Unit unit;
  reader->at += strspn(reader->at, " \t");
  const char *end = read_quantity(reader->at, &number.valuedouble, &unit);
  if (!end || (unit != UNIT_NONE && unit != range.unit))
    return fail(reader->error, "needs %s", examples[range.unit]);
  reader->at = end;
  double value;
  if (!json_quantity(&number, range, &value, reader->error)) return false;
  *amount = llround(value * scale);
  return true;
}

static bool read_count(Reader *reader, double min, double max, int64_t *count) {
  return read_amount(reader, (Range){min, max, .whole = true}, 1, count);
}

static bool read_optional_count(Reader *reader, int64_t *count) {
  *count = 1;
  return !isdigit((unsigned char)reader->at[strspn(reader->at, " \t")]) ||
         read_count(reader, 1, 4096, count);
}

static bool read_trace_name(Reader *reader, Op *op) {
  Label name = read_word(reader);
  for (size_t i = 0; i < reader->symbols->trace_count; i++) {
    if (strcasecmp(reader->symbols->traces[i].name, name.text) != 0) continue;
    op->target = (int)i;
    op->amount = (int64_t)reader->symbols->traces[i].count;
    return true;
  }
  return fail(reader->error, "\"traces\" has no \"%s\"", name.text);
}

static bool read_arguments(Reader *reader, Op *op) {
  double line = 1 << reader->symbols->machine->line_shift;
  switch (op->kind) {
  case OP_LOAD: return read_count(reader, -1e15, 1e15, &op->amount);
  case OP_COMPUTE:
  case OP_SLEEP: return read_amount(reader, (Range){0, MAX_TIME_NS, UNIT_NS}, NS, &op->amount);
  case OP_BRANCH: return read_count(reader, 1, 4096, &op->amount);
  case OP_SWEEP:
    return read_amount(reader, (Range){line, 1024.0 * MIB, UNIT_BYTES}, 1 / line, &op->amount);
  case OP_TOUCH: return read_count(reader, 1, MIB, &op->amount);
  case OP_TRACE: return read_trace_name(reader, op);
  case OP_MIGRATE: return read_count(reader, 0, reader->symbols->cores - 1, &op->amount);
  case OP_REPEAT: return read_count(reader, 0, 1e12, &op->amount);
  case OP_REPLY: return read_optional_count(reader, &op->amount);
  case OP_LOCK:
  case OP_UNLOCK:
    return symbols_channel(reader->symbols, read_word(reader).text, true, &op->target,
                           reader->error);
  case OP_READ:
  case OP_WRITE:
  case OP_WAIT:
  case OP_SIGNAL:
    return symbols_channel(reader->symbols, read_word(reader).text, false, &op->target,
                           reader->error) &&
           read_optional_count(reader, &op->amount);
  default: return true;
  }
}

static bool read_modifiers(Reader *reader, Op *op) {
  bool sweeps = op->kind == OP_SWEEP || op->kind == OP_TOUCH;
  bool timed = op->kind == OP_COMPUTE || op->kind == OP_SLEEP;
  for (Label word; *(word = read_word(reader)).text;) {
    int found =
        find_word(WORDS("sequential", "chase", "random", "read", "write", "shared"), word.text);
    if (sweeps ? found < 0 : !timed || found != PATTERN_RANDOM)
      return fail(reader->error, "did not expect \"%s\"%s", word.text,
                  sweeps ? ": use sequential, chase, random, read, write or shared"
                         : ": is a comma missing?");
    if (found <= PATTERN_RANDOM) op->pattern = (Pattern)found;
    op->write |= found == 4;
    op->shared |= found == 5;
  }
  if (sweeps && op->pattern == PATTERN_RANDOM) op->amount *= RANDOM_VISITS;
  return true;
}

static bool read_block(Reader *reader, int depth);

static bool read_loop(Reader *reader, int depth) {
  Program *program = reader->program;
  size_t head = program->count - 1;
  if (*reader->at != '(') return fail(reader->error, "a repeat needs its operations in (brackets)");
  if (depth == MAX_LOOP_DEPTH) return fail(reader->error, "repeats nest more than %d deep", depth);
  reader->at++;
  if (!read_block(reader, depth + 1)) return false;
  if (*reader->at != ')') return fail(reader->error, "a ( is never closed");
  reader->at++;
  Op *loop = &program->ops[head], *body = loop + 1;
  size_t length = program->count - head - 1;
  if (loop->amount == 0 || length == 0) {
    program->count = head;
  } else if (length == 1 && op_uses_memory(body) && body->passes == 1) {
    body->passes = loop->amount;
    body->depth = depth;
    *loop = *body;
    program->count--;
  } else {
    program->ops[program->count++] = (Op){OP_AGAIN, loop->amount, (int)head + 1, depth};
  }
  return true;
}

static bool read_block(Reader *reader, int depth) {
  Program *program = reader->program;
  while (*(reader->at += strspn(reader->at, " \t\r\n,;")) && *reader->at != ')') {
    Label word = read_word(reader);
    int kind = find_word(op_names, word.text);
    if (kind < 0) {
      Text names = {0};
      text_add_words(&names, op_names);
      error_set(reader->error, "\"%s\" is not an operation: use %s", *word.text ? word.text : "(",
                names.data);
      free(names.data);
      return false;
    }
    if (program->count >= MAX_PROGRAM_OPS)
      return fail(reader->error, "more than %d operations", MAX_PROGRAM_OPS);
    Op op = {(OpKind)kind, .depth = depth, .passes = 1};
    if (kind == OP_FOREVER) op = (Op){OP_REPEAT, FOREVER, .depth = depth};
    if ((kind != OP_FOREVER && !read_arguments(reader, &op)) || !read_modifiers(reader, &op))
      return fail_in(reader->error, "%s", op_names[kind]);
    program->ops[program->count++] = op;
    if (op.kind == OP_REPEAT && !read_loop(reader, depth)) return false;
  }
  return true;
}

bool program_read(const char *text, Symbols *symbols, Program *program, Error *error) {
  size_t room = MIN(strlen(text) / 3, MAX_PROGRAM_OPS) + MAX_LOOP_DEPTH + 2;
  *program = (Program){allocate(room, sizeof(Op))};
  Text plain = {0};
  /* Text copied from a web page has no-break spaces. */
  for (const char *space; (space = strstr(text, "\u00a0")); text = space + strlen("\u00a0"))
    text_add(&plain, "%.*s ", (int)(space - text), text);
  text_add(&plain, "%s", text);
  Reader reader = {plain.data, symbols, program, error};
  bool ok = read_block(&reader, 0) && (!*reader.at || fail(error, "a ) has no ("));
  free(plain.data);
  if (!ok) return false;
  program->ops[program->count++] = (Op){OP_EXIT};
  Op *fitted = realloc(program->ops, program->count * sizeof(Op));
  if (fitted) program->ops = fitted;
  return true;
}

uint64_t op_pages(const Op *op, const Symbols *symbols) {
  int offset_bits = symbols->machine->page_shift - symbols->machine->line_shift;
  uint64_t distinct = (uint64_t)op->amount / (op->pattern == PATTERN_RANDOM ? RANDOM_VISITS : 1);
  if (op->kind == OP_SWEEP) return ((distinct - 1) >> offset_bits) + 1;
  if (op->kind == OP_TRACE) return symbols->traces[op->target].pages;
  return op->kind == OP_TOUCH ? distinct : 0;
}

double program_events(const Program *program, double *accesses) {
  double times[MAX_LOOP_DEPTH + 1] = {1}, events = 0;
  for (const Op *op = program->ops; op->kind != OP_EXIT; op++) {
    double here = times[op->depth];
    if (op->kind == OP_REPEAT)
      times[op->depth + 1] = op->amount == FOREVER ? INFINITY : here * (double)op->amount;
    if (op_uses_memory(op)) *accesses += here * (double)op->amount;
    if (op->kind == OP_AGAIN) here = times[op->depth + 1];
    events += op->passes == FOREVER ? INFINITY : here;
  }
  return events;
}
