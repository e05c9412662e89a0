#include "core/analysis/experiment.h"

#include "core/hardware/sampled_machine.h"
#include "core/sim/meter.h"
#include <math.h>
#include <stdio.h>

enum { ANY_CORE = -1 };
#define IDLE_SLEEP (100 * US)

/* An experiment is written one task at a time: its operations, and then end_task. */
typedef struct {
  const Rig *rig;
  Setup setup;
  int timed_laps;
  Scenario *scenario;
  ProgramBuilder program;
} Builder;

/* Operations */

static void add(Builder *builder, OpKind kind, int64_t amount) {
  program_add(&builder->program, (Op){.kind = kind, .amount = amount});
}

static Op pipe_op(Builder *builder, OpKind kind, const char *name) {
  Op op = {.kind = kind, .amount = 1};
  Error unused; /* The names are short and few. */
  symbols_channel(&builder->scenario->workload.symbols, name, false, &op.target, &unused);
  return op;
}

static void add_pipe_op(Builder *builder, OpKind kind, const char *name) {
  program_add(&builder->program, pipe_op(builder, kind, name));
}

static Op pass_op(const Builder *builder) {
  Setup pass = setup_alone(builder->setup);
  if (pass.pages > 0) return (Op){.kind = OP_TOUCH, .amount = pass.pages, .pattern = PATTERN_CHASE};
  return (Op){
      .kind = OP_SWEEP,
      .amount = llround(ldexp(pass.bytes, -builder->scenario->machine.line_shift)),
      .pattern = pass.pattern == PARAM_CHASE ? PATTERN_CHASE : PATTERN_SEQUENTIAL,
      .write = pass.access == PARAM_WRITE,
      .shared = setup_is_handover(builder->setup),
  };
}

static void add_pass(Builder *builder) { program_add(&builder->program, pass_op(builder)); }

/* The probe starts by writing its buffer, which is quick, and leaves the caches warm. That matters
 * where there is outside traffic: a chase that started cold might be too slow ever to warm them.
 * Elsewhere the lap is better spent on the pass itself, since a cache takes some to settle. */
static void add_fill(Builder *builder) {
  Op op = pass_op(builder);
  if (op.kind == OP_SWEEP && builder->rig->machine.turnover > 0) {
    op.pattern = PATTERN_SEQUENTIAL;
    op.write = true;
  }
  program_add(&builder->program, op);
}

static Time timing_overhead(const Builder *builder) {
  enum { SHORT_PASS_PAGES = 64 };
  Setup setup = builder->setup;
  bool is_short = setup.pages > 0 && setup.pages <= SHORT_PASS_PAGES;
  bool follows_switch = setup.experiment != EXPERIMENT_TLB_SOLO;
  return is_short && follows_switch ? builder->rig->short_timing : builder->rig->clock_time;
}

static void add_timed_pass(Builder *builder) {
  add(builder, OP_START, 0);
  add(builder, OP_COMPUTE, timing_overhead(builder));
  add_pass(builder);
  add(builder, OP_STOP, 0);
}

/* What a lap does on each side of its pass, outside the time. */
typedef struct {
  Op before[2];
  int before_count;
  Op after;
  bool has_after;
} Lap;

static void add_repeated(Builder *builder, int times, const Lap *lap, void (*add_work)(Builder *)) {
  program_begin_repeat(&builder->program, times);
  for (int i = 0; i < lap->before_count; i++) program_add(&builder->program, lap->before[i]);
  add_work(builder);
  if (lap->has_after) program_add(&builder->program, lap->after);
  program_end_repeat(&builder->program);
}

static void add_warm_up(Builder *builder, Lap lap) {
  add_repeated(builder, 1, &lap, add_fill);
  add_repeated(builder, WARM_UP_LAPS - 1, &lap, add_pass);
}

static void add_laps(Builder *builder, Lap lap) {
  add_warm_up(builder, lap);
  add_repeated(builder, builder->timed_laps, &lap, add_timed_pass);
}

/* A thread joins the first task's process. */
static TaskSpec *end_task(Builder *builder, int core, Peer peer) {
  Workload *workload = &builder->scenario->workload;
  size_t id = workload->task_count;
  bool joins = peer == PEER_THREAD && id > 0;
  TaskSpec task = {
      .colour = (int)id,
      .space = joins ? workload->tasks[0].space : workload_add_space(workload),
      .program = program_finish(&builder->program),
      .affinity = core == ANY_CORE ? all_cores(builder->scenario->cores) : core_bit(core),
  };
  Group group = {0};
  add_letters_for(id, task.name);
  add_letters_for(id, group.name);
  workload_add_group(workload, group);
  workload_add_task(workload, task);
  return &workload->tasks[id];
}

/* The experiments */

static void build_call(Builder *builder) {
  add(builder, OP_START, 0);
  if (builder->setup.experiment == EXPERIMENT_CLOCK) {
    add(builder, OP_COMPUTE, builder->rig->clock_time);
  } else if (builder->setup.experiment == EXPERIMENT_SYSCALL) {
    add(builder, OP_SYSCALL, 0);
  } else {
    add_pipe_op(builder, OP_WRITE, "own");
    add_pipe_op(builder, OP_READ, "own");
  }
  add(builder, OP_STOP, 0);
  end_task(builder, 0, PEER_PROCESS);
}

static void build_move(Builder *builder) {
  builder->scenario->cores = 2;
  program_begin_repeat(&builder->program, 2);
  for (int core = 1; core >= 0; core--) {
    add(builder, OP_START, 0);
    add(builder, OP_MIGRATE, core);
    add(builder, OP_STOP, 0);
  }
  program_end_repeat(&builder->program);
  end_task(builder, 0, PEER_PROCESS);
}

static void add_round_trips(Builder *builder, int trips, Op first, Op second, bool timed) {
  program_begin_repeat(&builder->program, trips);
  if (timed) add(builder, OP_START, 0);
  program_add(&builder->program, first);
  program_add(&builder->program, second);
  if (timed) add(builder, OP_STOP, 0);
  program_end_repeat(&builder->program);
}

static void build_pingpong(Builder *builder) {
  enum { TIMED_TRIPS = 3 };
  Setup setup = builder->setup;
  OpKind send = setup.channel == CHANNEL_PIPE ? OP_WRITE : OP_SIGNAL;
  OpKind receive = setup.channel == CHANNEL_PIPE ? OP_READ : OP_WAIT;
  bool pinned = setup.placement != PLACEMENT_FREE;
  bool one_core = setup.placement == PLACEMENT_SAME || (!pinned && builder->rig->cpus == 1);
  builder->scenario->cores = one_core ? 1 : 2;

  Op send_ping = pipe_op(builder, send, "ping");
  Op receive_pong = pipe_op(builder, receive, "pong");
  add(builder, OP_COMPUTE, 1 * MS); /* By which time the peer's core is asleep. */
  add_round_trips(builder, WARM_UP_LAPS, send_ping, receive_pong, false);
  add_round_trips(builder, TIMED_TRIPS, send_ping, receive_pong, true);
  end_task(builder, pinned ? 0 : ANY_CORE, setup.peer);

  /* The peer has a trip to spare, so that its exit does not fall in the last timed one. */
  Op receive_ping = pipe_op(builder, receive, "ping");
  Op send_pong = pipe_op(builder, send, "pong");
  add_round_trips(builder, WARM_UP_LAPS + TIMED_TRIPS + 1, receive_ping, send_pong, false);
  TaskSpec *peer = end_task(builder, pinned ? builder->scenario->cores - 1 : ANY_CORE, setup.peer);
  peer->background = true;
}

static Lap lap_after(OpKind kind, int64_t amount) {
  return (Lap){.before = {{.kind = kind, .amount = amount}}, .before_count = 1};
}

static void build_solo(Builder *builder) {
  Setup setup = builder->setup;
  Lap lap = {0};
  if (setup.flush || setup.experiment == EXPERIMENT_FLUSH_SOLO) lap = lap_after(OP_FLUSH, 0);
  if (setup.experiment == EXPERIMENT_IDLE_SOLO) lap = lap_after(OP_SLEEP, IDLE_SLEEP);
  add_laps(builder, lap);
  end_task(builder, 0, PEER_PROCESS);
}

static void build_decay(Builder *builder) {
  Lap gap = lap_after(OP_COMPUTE, builder->setup.gap_ns * NS);
  add_warm_up(builder, (Lap){0});
  add_repeated(builder, builder->timed_laps, &gap, add_timed_pass);
  end_task(builder, 0, PEER_PROCESS);
}

/* A simulated task has one buffer, so threads stand in for the probe's buffers. They yield to each
 * other, on a machine whose kernel leaves nothing in the caches. */
static void build_rotate(Builder *builder) {
  for (int buffer = 0; buffer < ROTATED_BUFFERS; buffer++) {
    add_laps(builder, (Lap){.after = {.kind = OP_YIELD}, .has_after = true});
    end_task(builder, 0, PEER_THREAD);
  }
}

/* The first thread makes its pass after each round trip with the second. */
static void add_laps_after_trips(Builder *builder) {
  Op ping = pipe_op(builder, OP_WRITE, "ping");
  Op pong = pipe_op(builder, OP_READ, "pong");
  add_laps(builder, (Lap){.before = {ping, pong}, .before_count = 2});
  end_task(builder, 0, PEER_THREAD);
}

static void add_peer_with(Builder *builder, Op work, int core) {
  program_begin_repeat(&builder->program, WARM_UP_LAPS + builder->timed_laps);
  add_pipe_op(builder, OP_READ, "ping");
  program_add(&builder->program, work);
  add_pipe_op(builder, OP_WRITE, "pong");
  program_end_repeat(&builder->program);
  end_task(builder, core, PEER_THREAD);
}

/* The peer's one line is the byte that it returns. Using memory brings in its kernel data. */
static void build_footprint(Builder *builder) {
  add_laps_after_trips(builder);
  add_peer_with(builder, (Op){.kind = OP_TOUCH, .amount = 1}, 0);
}

static void build_idle_handover(Builder *builder) {
  builder->scenario->cores = 2;
  add_laps_after_trips(builder);
  add_peer_with(builder, pass_op(builder), 1);
}

static void build_migrate(Builder *builder) {
  builder->scenario->cores = 2;
  for (int move = 1; move <= WARM_UP_LAPS + builder->timed_laps; move++) {
    add(builder, OP_MIGRATE, move % 2);
    if (move == 1)
      add_fill(builder);
    else if (move <= WARM_UP_LAPS)
      add_pass(builder);
    else
      add_timed_pass(builder);
  }
  end_task(builder, ANY_CORE, PEER_PROCESS);
}

/* The threads spin between turns, so that neither core sleeps. A turn is longer than any pass. */
static void build_handover(Builder *builder) {
  const Time turn = 1 * MS;
  Lap lap = {.after = {.kind = OP_COMPUTE, .amount = 2 * turn}, .has_after = true};
  builder->scenario->cores = 2;
  add(builder, OP_COMPUTE, turn);
  add_laps(builder, lap);
  end_task(builder, 0, PEER_THREAD);
  add_repeated(builder, WARM_UP_LAPS + builder->timed_laps, &lap, add_pass);
  end_task(builder, 1, PEER_THREAD);
}

static Op token_op(Builder *builder, OpKind kind, int task) {
  Label name;
  snprintf(name.text, sizeof name.text, "p%d", task % builder->setup.tasks);
  return pipe_op(builder, kind, name.text);
}

/* A token goes round a ring of pipes, and each task makes its pass when the token comes. */
static void build_ring(Builder *builder, int cores) {
  Setup setup = builder->setup;
  Peer peer = setup.experiment == EXPERIMENT_TLB_RING ? setup.peer : PEER_PROCESS;
  builder->scenario->cores = cores;
  program_add(&builder->program, token_op(builder, OP_WRITE, 0));
  for (int task = 0; task < setup.tasks; task++) {
    Op take = token_op(builder, OP_READ, task);
    Op pass_on = token_op(builder, OP_WRITE, task + 1);
    add_laps(builder,
             (Lap){.before = {take}, .before_count = 1, .after = pass_on, .has_after = true});
    end_task(builder, task % cores, peer);
  }
}

static int cores_for_free_ring(const Builder *builder, Arrangement arrangement) {
  bool has_core_each = builder->rig->cpus >= builder->setup.tasks;
  bool spread = arrangement == LIKELY ? has_core_each : !has_core_each;
  return spread ? builder->setup.tasks : 1;
}

static void build(Builder *builder, Arrangement arrangement) {
  switch (builder->setup.experiment) {
  case EXPERIMENT_MOVE: build_move(builder); break;
  case EXPERIMENT_PINGPONG: build_pingpong(builder); break;
  case EXPERIMENT_SOLO:
  case EXPERIMENT_TLB_SOLO:
  case EXPERIMENT_FLUSH_SOLO:
  case EXPERIMENT_IDLE_SOLO: build_solo(builder); break;
  case EXPERIMENT_DECAY: build_decay(builder); break;
  case EXPERIMENT_ROTATE: build_rotate(builder); break;
  case EXPERIMENT_IDLE_HANDOVER: build_idle_handover(builder); break;
  case EXPERIMENT_FOOTPRINT: build_footprint(builder); break;
  case EXPERIMENT_MIGRATE: build_migrate(builder); break;
  case EXPERIMENT_HANDOVER: build_handover(builder); break;
  case EXPERIMENT_RING:
  case EXPERIMENT_TLB_RING: build_ring(builder, 1); break;
  case EXPERIMENT_RING_FREE: build_ring(builder, cores_for_free_ring(builder, arrangement)); break;
  default: build_call(builder); break;
  }
}

static bool fill_scenario(Builder *builder, Arrangement arrangement) {
  Scenario *scenario = builder->scenario;
  Machine *machine = &scenario->machine;
  Error unused;
  *machine = builder->rig->machine;
  Shortcuts shortcuts = experiment_shortcuts(builder->rig, builder->setup);
  if (shortcuts.l3_sets > 0) machine->caches[L3].shape.sets = shortcuts.l3_sets;
  if (shortcuts.no_footprint) {
    machine->kernel_pages = 0;
    machine->task_lines = 0;
  }
  if (!machine_sample(machine, shortcuts.sample_shift, &unused)) return false;
  int bytes = builder->setup.bytes;
  if (bytes > 0 && bytes < 1 << machine->line_shift) return false;

  scenario->kernel = builder->rig->kernel;
  stepping_add_grain(&scenario->stepping, (Grain){.name = "sample", .stops = ON_LAP});
  build(builder, arrangement);
  return workload_lay_out_memory(&scenario->workload, machine, &unused) &&
         scenario_check_size(scenario, &unused);
}

Scenario *experiment_scenario(const Rig *rig, Setup setup, Arrangement arrangement) {
  Builder builder = {
      .rig = rig,
      .setup = setup,
      .timed_laps = experiment_timed_laps(rig, setup),
      .scenario = scenario_new(),
  };
  if (fill_scenario(&builder, arrangement)) return builder.scenario;
  scenario_free(builder.scenario);
  return NULL;
}
