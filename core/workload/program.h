/* A task's program: a short list of operations. docs/scenarios.md says what each does, and
 * formats/program_text.h reads and writes them as text. */
#pragma once

#include "core/hardware/machine.h"
#include "core/workload/symbols.h"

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
  OP_ACCESS,
  OP_START,
  OP_STOP,
  OP_REPLY,
  OP_REPEAT,
  OP_FOREVER, /* Only a word in the text: it is kept as a repeat. */
  OP_LOCK,
  OP_UNLOCK,
  OP_SYSCALL,
  OP_READ,
  OP_WRITE,
  OP_WAIT,
  OP_SIGNAL,
  OP_BROADCAST,
  OP_SLEEP,
  OP_IO,
  OP_YIELD,
  OP_MIGRATE,
  OP_FLUSH,
  OP_EXIT,
  OP_AGAIN, /* Closes a repeat. It has no word of its own. */
} OpKind;
extern const char *const op_names[]; /* Ends with NULL. */

/* Every pass repeats the same order. A chase visits each line once, in a fixed shuffle. A random
 * pass draws lines independently, RANDOM_VISITS times each on average. */
typedef enum { PATTERN_SEQUENTIAL, PATTERN_CHASE, PATTERN_RANDOM } Pattern;
extern const char *const pattern_names[];
enum { RANDOM_VISITS = 4 };

enum { MAX_LOOP_DEPTH = 6, MAX_PROGRAM_OPS = 1000 };
#define FOREVER INT64_MAX

typedef struct {
  OpKind kind;
  int64_t amount;  /* A value, a time, a count, a core, or the accesses in a pass. */
  int target;      /* A channel, a trace, a list, or the operation that a loop jumps back to. */
  int depth;       /* How many loops it is inside. */
  int64_t passes;  /* A repeat around a single sweep is kept as this. */
  Pattern pattern; /* Random also makes a time exponential. */
  bool write, shared;
} Op;

typedef struct {
  Op *ops; /* Ends with OP_EXIT. */
  size_t count;
} Program;

static inline bool op_uses_memory(const Op *op) {
  return op->kind == OP_SWEEP || op->kind == OP_TOUCH || op->kind == OP_TRACE ||
         op->kind == OP_ACCESS;
}

static inline bool op_blocks_for_a_time(const Op *op) {
  return op->kind == OP_SLEEP || op->kind == OP_IO;
}

bool op_uses_channel(const Op *op);
bool op_equal(const Op *a, const Op *b);
uint64_t op_distinct_lines(const Op *op); /* That a sweep or a touch covers. */
uint64_t op_pages(const Op *op, const Machine *machine, const Symbols *symbols);

bool program_uses_memory(const Program *program);

/* The least that running it to its end would take. The events are infinite if it has no end. */
typedef struct {
  double events, accesses;
} ProgramSize;
ProgramSize program_size(const Program *program);

/* Running. */

typedef struct {
  int64_t laps_left[MAX_LOOP_DEPTH];
} Loops;

/* Moves the PC past the starts and ends of loops, which take no time, and returns the operation
 * that it comes to. No loop goes round more than `most_laps` times. */
static inline const Op *program_next_op(const Program *program, int *pc, Loops *loops,
                                        int64_t most_laps) {
  for (;;) {
    const Op *op = &program->ops[*pc];
    if (op->kind == OP_REPEAT) {
      loops->laps_left[op->depth] = MIN(op->amount, most_laps);
      *pc += 1;
    } else if (op->kind == OP_AGAIN) {
      loops->laps_left[op->depth]--;
      *pc = loops->laps_left[op->depth] > 0 ? op->target : *pc + 1;
    } else {
      return op;
    }
  }
}

/* Building. Start from {0}, and add operations in order. The caller keeps within the limits. */

typedef struct {
  Program program;
  size_t open_loops[MAX_LOOP_DEPTH]; /* Where each begins. */
  int depth;
} ProgramBuilder;

void program_add(ProgramBuilder *builder, Op op);
void program_begin_repeat(ProgramBuilder *builder, int64_t laps);
void program_end_repeat(ProgramBuilder *builder);
Program program_finish(ProgramBuilder *builder); /* The caller frees its ops. */
