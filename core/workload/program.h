/* A task's program: a short list of operations, read from text such as
 * "repeat 4 (read ping, sweep 256KiB chase write, write pong)". docs/scenarios.md lists them. */
#pragma once

#include "core/hardware/machine.h"
#include "core/util/json.h"

typedef enum {
  OP_LOAD,
  OP_SQUARE,
  OP_ADD,
  OP_MUL,
  OP_COMPUTE,
  OP_BRANCH,
  OP_SWEEP,
  OP_TOUCH,
  OP_TRACE,
  OP_START,
  OP_STOP,
  OP_REPLY,
  OP_REPEAT,
  OP_FOREVER,
  OP_LOCK,
  OP_UNLOCK, /* Enter the kernel only when contended. */
  OP_SYSCALL,
  OP_READ,
  OP_WRITE,
  OP_WAIT,
  OP_SIGNAL,
  OP_SLEEP,
  OP_YIELD,
  OP_MIGRATE,
  OP_FLUSH,
  OP_EXIT,
  OP_AGAIN, /* Closes a repeat. */
} OpKind;
extern const char *const op_names[];

/* Every pass repeats the same order. A chase visits each line once; a random pass draws lines
 * independently, RANDOM_VISITS times each on average. */
typedef enum { PATTERN_SEQUENTIAL, PATTERN_CHASE, PATTERN_RANDOM } Pattern;
enum { RANDOM_VISITS = 4 };

enum { MAX_LOOP_DEPTH = 6, MAX_PROGRAM_OPS = 1000, MAX_CHANNELS = 32768 };
#define FOREVER INT64_MAX

typedef struct {
  char *name;
  uint64_t *accesses; /* A line number, shifted left for a low bit that marks a write. */
  size_t count;
  uint64_t pages;
} Trace;

typedef struct {
  OpKind kind;
  int64_t amount;  /* A value, time, count, core, or the accesses in a pass. */
  int target;      /* A channel or trace, or the operation that a loop jumps to. */
  int depth;       /* Of a loop. */
  int64_t passes;  /* A repeat around one sweep becomes this. */
  Pattern pattern; /* Random also makes a time exponential. */
  bool write, shared;
} Op;

typedef struct {
  Op *ops; /* Ends with OP_EXIT. */
  size_t count;
} Program;

/* Pipes, condition variables and locks, which programs create by naming them. */
typedef struct {
  char name[24];
  bool lock;
} ChannelName;

/* What the programs of one scenario share. */
typedef struct {
  const Machine *machine;
  int cores;
  ChannelName *channels;
  size_t channel_count;
  uint16_t *channel_index; /* A hash table of positions, from 1. */
  Trace *traces;
  size_t trace_count;
} Symbols;

bool program_read(const char *text, Symbols *symbols, Program *program, Error *error);
bool symbols_channel(Symbols *symbols, const char *name, bool lock, int *channel, Error *error);
void symbols_free(Symbols *symbols);

static inline bool op_uses_memory(const Op *op) {
  return op->kind >= OP_SWEEP && op->kind <= OP_TRACE;
}
uint64_t op_pages(const Op *op, const Symbols *symbols);
double program_events(const Program *program,
                      double *accesses); /* At least; infinite if endless. */
