#include "core/sim/arithmetic.h"

static bool writes_tmp(const Op *op) { return op->kind == OP_LOAD || op->kind == OP_SQUARE; }

static bool writes_forgotten_register(const Sim *sim, const Op *op) {
  return sim->scenario->kernel.forget == (writes_tmp(op) ? FORGET_TMP : FORGET_ACC);
}

/* Returns the value that it wrote. The arithmetic is unsigned so that it wraps, as a CPU's does. */
static int64_t execute(const Op *op, Registers *registers) {
  uint64_t acc = (uint64_t)registers->acc;
  uint64_t tmp = (uint64_t)registers->tmp;
  switch (op->kind) {
  case OP_LOAD: registers->tmp = op->amount; break;
  case OP_SQUARE: registers->tmp = (int64_t)(tmp * tmp); break;
  case OP_ADD: registers->acc = (int64_t)(acc + tmp); break;
  default: registers->acc = (int64_t)(acc * tmp); break;
  }
  return writes_tmp(op) ? registers->tmp : registers->acc;
}

static void record_result(Sim *sim, InstructionResult result) {
  UserStats *stats = &sim->stats;
  stats->instructions++;
  if (result.value != result.correct_value && stats->first_wrong == 0)
    stats->first_wrong = stats->instructions;
  History *history = sim->history;
  if (history && history->result_count < MAX_INSTRUCTION_RESULTS)
    APPEND(history->results, history->result_count, result);
}

void run_instruction(Sim *sim, Core *core, const Op *op) {
  Registers *registers = &core->cpu.registers;
  Registers *correct = &user_on(sim, core)->correct;
  int64_t value = execute(op, registers);
  int64_t correct_value = execute(op, correct);
  if (writes_forgotten_register(sim, op)) sim->stats.forgotten_writer = core_thread(core)->id;
  InstructionResult result = {
      .task = core_thread(core)->id,
      .pc = registers->pc,
      .value = value,
      .correct_value = correct_value,
      .acc = registers->acc,
      .tmp = registers->tmp,
      .acc_right = registers->acc == correct->acc,
      .tmp_right = registers->tmp == correct->tmp,
      .forgotten_writer = sim->stats.forgotten_writer,
  };
  record_result(sim, result);

  registers->pc++;
  if (sim->scenario->kernel.instructions > 0) core->interrupts.instructions_left--;
  charge(&sim->kernel, core, CAUSE_USEFUL, cost_of(&sim->kernel, COST_INSTRUCTION));
  engine_emit(&sim->engine, "instruction", ON_INSTRUCTION);
}
