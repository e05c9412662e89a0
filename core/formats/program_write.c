#include "core/formats/program_text.h"

#include <inttypes.h>

static void write_loop_start(Text *text, int64_t laps) {
  if (laps == FOREVER)
    text_add(text, "forever (");
  else
    text_add(text, "repeat %" PRId64 " (", laps);
}

static void write_time(Text *text, Time time) {
  if (time > 0 && time % MS == 0)
    text_add(text, " %" PRId64 " ms", time / MS);
  else
    text_add(text, " %" PRId64 ".%03" PRId64 " ns", time / NS, time % NS);
}

static void write_addresses(Text *text, const AddressList *list) {
  for (size_t i = 0; i < list->count; i++) text_add(text, " %" PRIu64, list->addresses[i]);
}

static void write_arguments(Text *text, const Op *op, ProgramContext context) {
  if (op_uses_channel(op)) text_add(text, " %s", context.symbols->channels[op->target].name);
  switch (op->kind) {
  case OP_LOAD:
  case OP_BRANCH:
  case OP_MIGRATE: text_add(text, " %" PRId64, op->amount); break;
  case OP_COMPUTE:
  case OP_IO:
  case OP_SLEEP: write_time(text, op->amount); break;
  case OP_SWEEP:
    text_add(text, " %" PRIu64, op_distinct_lines(op) << context.machine->line_shift);
    break;
  case OP_TOUCH: text_add(text, " %" PRIu64, op_distinct_lines(op)); break;
  case OP_ACCESS: write_addresses(text, &context.symbols->lists[op->target]); break;
  case OP_TRACE: text_add(text, " %s", context.symbols->traces[op->target].name); break;
  default: /* Any other count is optional. */
    if (op->amount > 1) text_add(text, " %" PRId64, op->amount);
  }
}

static void write_operation(Text *text, const Op *op, ProgramContext context) {
  if (op->passes > 1) write_loop_start(text, op->passes);
  text_add(text, "%s", op_names[op->kind]);
  write_arguments(text, op, context);
  if (op->pattern != PATTERN_SEQUENTIAL) text_add(text, " %s", pattern_names[op->pattern]);
  if (op->write) text_add(text, " write");
  if (op->shared && op->kind != OP_ACCESS) text_add(text, " shared");
  if (op->passes > 1) text_add(text, ")");
}

void program_write(const Program *program, ProgramContext context, Text *text) {
  const Op *final_exit = &program->ops[program->count - 1];
  for (const Op *op = program->ops; op < final_exit; op++) {
    if (op->kind == OP_AGAIN) {
      text_add(text, ")");
      continue;
    }
    bool starts_block = op == program->ops || op[-1].kind == OP_REPEAT;
    if (!starts_block) text_add(text, ", ");
    if (op->kind == OP_REPEAT)
      write_loop_start(text, op->amount);
    else
      write_operation(text, op, context);
  }
}
