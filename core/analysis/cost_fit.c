#include "core/analysis/cost_fit.h"

#include "core/analysis/memory_fit.h"
#include "core/analysis/trial.h"
#include <math.h>

enum { MOST_COSTS = 5, MOST_SETUPS = 3 };

typedef struct {
  const char *title;
  MachinePart part;
  bool costs[COSTS]; /* Which of the kernel's. */
  int setup_count;
  Setup setups[MOST_SETUPS]; /* The first that the file has is used. */
  int times_paid; /* In one sample. If this is set, the figure is the sum of the costs. */
} Adjustment;

#define ROUND_TRIP(...)                                                                            \
  { .experiment = EXPERIMENT_PINGPONG, __VA_ARGS__ }

static const Adjustment adjustments[] = {
    {
        .title = "System call",
        .costs = {[COST_TRAP] = true,
                  [COST_REGISTERS] = true,
                  [COST_SYSCALL] = true,
                  [COST_ISOLATE] = true},
        .setup_count = 1,
        .setups = {{EXPERIMENT_SYSCALL}},
        .times_paid = 1,
    },
    {
        .title = "Pipe read or write, in the kernel",
        .costs = {[COST_PIPE] = true},
        .setup_count = 1,
        .setups = {{EXPERIMENT_SELF_PIPE}},
    },
    {
        .title = "Waking, picking and switching",
        .costs = {[COST_WAKE] = true,
                  [COST_PICK] = true,
                  [COST_VECTOR_KIB] = true,
                  [COST_SWAP] = true,
                  [COST_FINISH] = true},
        .setup_count = 2,
        .setups = {ROUND_TRIP(.peer = PEER_THREAD), ROUND_TRIP(.peer = PEER_PROCESS)},
        .times_paid = 2,
    },
    {
        .title = "Changing address space",
        .costs = {[COST_ADDRESS_SPACE] = true},
        .setup_count = 1,
        .setups = {ROUND_TRIP(.peer = PEER_PROCESS)},
    },
    {
        .title = "Futex call, in the kernel",
        .costs = {[COST_FUTEX] = true},
        .setup_count = 1,
        .setups = {ROUND_TRIP(.channel = CHANNEL_CONDVAR)},
    },
    {
        .title = "Waking an idle core",
        .costs = {[COST_IDLE_WAKE] = true},
        .setup_count = 3,
        .setups = {ROUND_TRIP(.placement = PLACEMENT_CROSS),
                   ROUND_TRIP(.placement = PLACEMENT_CROSS, .peer = PEER_PROCESS),
                   ROUND_TRIP(.placement = PLACEMENT_FREE)},
    },
    {
        .title = "Moving a task, beyond waking a core",
        .costs = {[COST_MIGRATE] = true},
        .setup_count = 1,
        .setups = {{EXPERIMENT_MOVE}},
    },
    {.title = "Timer tick", .costs = {[COST_TICK] = true}},
    {.title = "Predictor barrier", .costs = {[COST_BARRIER] = true}},
    {.title = "Switch between user threads", .costs = {[COST_USER_SWITCH] = true}},
    {.title = "Mispredicted branch", .costs = {[COST_MISPREDICT] = true}},
    {
        .title = "Taking a line from another core",
        .part = PART_TRANSFER,
        .setup_count = 1,
        .setups = {{EXPERIMENT_HANDOVER, .access = PARAM_WRITE}},
    },
    {
        .title = "Taking lines in sequence, each",
        .part = PART_TRANSFER,
        .setup_count = 1,
        .setups = {{EXPERIMENT_HANDOVER, .pattern = PARAM_SEQUENTIAL, .access = PARAM_WRITE}},
    },
    {
        .title = "Taking a line from a sleeping core",
        .part = PART_IDLE_TRANSFER,
        .setup_count = 1,
        .setups = {{EXPERIMENT_IDLE_HANDOVER, .access = PARAM_WRITE}},
    },
    {
        .title = "Taking its lines in sequence, each",
        .part = PART_IDLE_TRANSFER,
        .setup_count = 1,
        .setups = {{EXPERIMENT_IDLE_HANDOVER, .pattern = PARAM_SEQUENTIAL, .access = PARAM_WRITE}},
    },
};
_Static_assert(COUNT(adjustments) == COST_FITS, "the header counts them");

/* The times in a machine that one adjustment moves together. */
typedef struct {
  Time *times[MOST_COSTS];
  Time unscaled[MOST_COSTS];
  int count;
} Dial;

static void attach(Dial *dial, Time *time) {
  dial->times[dial->count] = time;
  dial->unscaled[dial->count] = *time;
  dial->count++;
}

static Dial dial_for(const Adjustment *adjustment, Machine *machine) {
  Dial dial = {0};
  for (Cost cost = 0; cost < COSTS; cost++)
    if (adjustment->costs[cost]) attach(&dial, &machine->costs[cost]);
  if (adjustment->part == PART_KERNEL) return dial;

  /* A sleeping core is taken to be as quick as a busy one, until its own row says otherwise. */
  bool prefetched = adjustment->setups[0].pattern == PARAM_SEQUENTIAL;
  Time *from_busy = machine->transfer.by[prefetched];
  Time *from_idle = machine->idle_transfer.by[prefetched];
  for (int write = 0; write <= 1; write++) {
    from_idle[write] = from_busy[write];
    attach(&dial, adjustment->part == PART_TRANSFER ? &from_busy[write] : &from_idle[write]);
  }
  return dial;
}

static void turn(const Dial *dial, double scale) {
  for (int i = 0; i < dial->count; i++)
    *dial->times[i] = fitted_time(scale * in_ns(dial->unscaled[i]));
}

static const Measurement *row_for(const Adjustment *adjustment, const Results *calibration) {
  for (int i = 0; i < adjustment->setup_count; i++) {
    const Measurement *row = results_find(calibration, adjustment->setups[i]);
    if (row) return row;
  }
  return NULL;
}

/* The secant method, which needs few steps because a sample's time is close to linear in any one
 * cost. `free_ns` is the time with the cost at zero. NAN if the cost does not move it. */
static double find_scale(const Dial *dial, const Rig *rig, const Measurement *row, double free_ns,
                         int64_t *budget) {
  enum { STEPS = 3 };
  double scale = 1;
  double last_scale = 0;
  double last_ns = free_ns;
  for (int step = 0; step < STEPS; step++) {
    turn(dial, scale);
    double ns = experiment_ns(rig, row->setup, budget);
    bool moved = fabs(ns - last_ns) > 0;
    if (!moved) return step == 0 ? NAN : scale;
    double slope = (ns - last_ns) / (scale - last_scale);
    last_scale = scale;
    last_ns = ns;
    scale = fmax(scale + (row->ns.median - ns) / slope, 0);
  }
  return scale;
}

CostFigure cost_fit(int position, const Results *calibration, Rig *rig, int64_t *budget) {
  const Adjustment *adjustment = &adjustments[position];
  const Measurement *row = row_for(adjustment, calibration);
  Setup setup = row ? row->setup : adjustment->setups[0];
  Dial dial = dial_for(adjustment, &rig->machine);

  turn(&dial, 0);
  double free_ns = experiment_ns(rig, setup, budget);
  double scale = row ? find_scale(&dial, rig, row, free_ns, budget) : NAN;
  bool fitted = !isnan(scale);
  turn(&dial, fitted ? scale : 1);

  CostFigure figure = {
      .title = adjustment->title,
      .time = *dial.times[0],
      .fitted = fitted,
      .part = adjustment->part,
  };
  if (adjustment->times_paid > 0)
    figure.time =
        fitted_time((experiment_ns(rig, setup, budget) - free_ns) / adjustment->times_paid);
  return figure;
}
