/* Everything that changes in a simulation. It all lives in one arena, so a snapshot is a copy. */
#pragma once

#include "core/hardware/memory.h"
#include "core/hardware/predictor.h"
#include "core/sim/history.h"
#include "core/sim/pass.h"
#include "core/sim/scenario.h"

typedef enum {
  USEFUL,
  MODE_SWITCH,
  SYSTEM_CALL,
  INTERRUPT,
  SCHEDULER,
  REGISTER_SAVE,
  ADDRESS_SPACE,
  TLB_REFILL,
  CACHE_REFILL,
  PREDICTOR,
  WAKEUP,
  MIGRATION,
  STEAL,
  IDLE,
  CAUSES
} Cause;
extern const char *const cause_names[];

typedef enum { READY, RUNNING, BLOCKED, THROTTLED, MOVING, EXITED } TaskState;
typedef enum { BY_TICK, BY_DEVICE, BY_WAKEUP, BY_CALL } Entry; /* Why the kernel was entered. */

/* What one operation's passes cost when its program runs alone: the running total at every
 * `stride` accesses. Later passes cost what the last here does. */
enum { SOLO_PASSES = 4, SOLO_MARKS = 512 };
typedef struct {
  int64_t stride;
  Spent (*marks)[SOLO_PASSES];
} SoloCost;

typedef struct Task {
  const TaskSpec *spec; /* NULL for a core's idle task. */
  int id;
  TaskState state;
  int core;      /* Where it runs, waits, or last ran. */
  bool on_core;  /* Until its switch away is finished. */
  bool wake_due; /* It was woken while on its way out. */
  uint64_t affinity;
  struct Task *next, *previous; /* In a run queue, or among a channel's waiters. */

  Registers saved, correct; /* `correct` is what a faultless kernel would have left. */
  Entry entry;
  int vector_core; /* Where its FP state was last loaded. */
  const Op *call;  /* The one that it is in. */

  int64_t loops[MAX_LOOP_DEPTH];
  Time compute_left;
  int64_t position, passes_done;
  uint8_t *passes_seen; /* By operation, up to SOLO_PASSES. */
  const SoloCost *solo; /* By operation, or NULL. */
  Spent unsettled;
  Time lap_start;
  uint64_t random;

  int64_t vruntime_ns, deadline_ns;
  uint64_t ticket;           /* Orders equal deadlines by arrival. */
  struct Task *left, *right; /* In its core's index of deadlines. */
  Time ready_since, waited, longest_wait, times[CAUSES];
  uint64_t waits, voluntary, involuntary, migrations, laps, mispredictions;
} Task;

typedef struct {
  Task *first, *last;
  int count;
} TaskList;

typedef struct {
  TaskList waiters;
  int64_t available;
  Task *holder; /* Of a lock. */
  Time held_since;
} Channel;

enum { USER_MODE = -1, NOT_TAKEN = -1 };

typedef struct {
  int id;
  bool halted, roused, computing;
  bool vector_live; /* The FP registers are the current task's, and newer than its saved copy. */
  Time time;        /* The ledger is charged up to here. */
  Time due;         /* Of its next event. */
  Task *current, *idle;
  Registers registers;
  Task *registers_owner, *vector_owner, *stack_owner;

  int stage; /* The next of the architecture's steps, or USER_MODE. */
  Entry entry;
  Task *outgoing, *incoming; /* Of this trip through the kernel. They differ in a switch. */
  bool need_resched, picked;
  Time path[ACTIONS]; /* What each step of this trip cost, or NOT_TAKEN. */
  SpaceId last_user_space;
  bool last_protected;

  TaskList queue;
  Task *deadlines;
  int64_t queue_weight, picked_deadline_ns;
  __int128 queue_vruntime; /* Weighted sum. */
  Time next_tick, next_steal, next_interrupt, turn_start, charged_until;
  int instructions_left;
  Prediction *predictor;
} Core;

typedef struct {
  const char *name; /* Chooses the caption. */
  unsigned happenings;
  int core;
  const Task *task, *other;
  Time cost;
  const Step *step;
  const Op *op;
  int64_t count; /* Accesses, mispredictions or dropped entries. */
  bool flushed, voluntary;
  TagChange tag;
  Access access;
  uint64_t line;
  Spent spent, refill;
} Event;

typedef struct {
  Time time;
  int task;
} Timer;

typedef struct {
  Time used, period_end;
} Quota;

/* How long one task has been sweeping with nothing else touching memory. */
typedef struct {
  const Task *task;
  int passes;
  Spent spent;
  uint64_t counters[MAX_COUNTERS]; /* At the start of this pass. */
} Streak;

/* Steps so far in each grain. One more grain counts switches, for jumping to the next. */
enum { SWITCH_GRAIN = MAX_GRAINS };

typedef struct Sim {
  const Scenario *scenario;
  History *history;   /* Written to when set. */
  SoloCost *solo_out; /* Set in a solo run, which makes one task's memory accesses and no more. */
  int settle_passes;  /* Zero if passes may not be skipped. */

  uint64_t access_work;

  Core *cores;
  Task *tasks; /* The scenario's, then each core's idle task. */
  Channel *channels;
  Quota *quotas;
  Timer *timers; /* A binary heap. */
  int timer_count, foreground;
  Memory memory;
  Tags tags;
  Streak streak;
  uint64_t random, tickets;
  struct {
    uint64_t random;
    Time time;
  } arrival, answered; /* The same sequence twice: a reply answers the oldest open request. */

  Event event;
  Time now, next_interval;
  bool finished;
  uint64_t steps[MAX_GRAINS + 1], events, work, skipped_passes;
  Time ledger[CAUSES];
  uint64_t switches, turns, calls, tlb_flushes, barriers, requests, replies, samples, points,
      instructions;
  uint64_t tlb_dropped; /* First-level entries lost to flushes. */
  Time longest_hold;    /* Of any lock. */
  int most_lock_waiters;
  uint64_t first_wrong; /* The first instruction with a wrong result, from 1. */
} Sim;

static inline bool in_user_space(const Task *task) {
  return task->spec && task->spec->space != KERNEL_SPACE;
}
static inline Time cost_of(const Sim *sim, Cost cost) { return sim->scenario->machine.costs[cost]; }

/* The ledger (ledger.c). `charge` moves a core's clock on, and is how time passes. */
void charge(Sim *sim, Core *core, Cause cause, Time time);
void book(Sim *sim, Core *core, Time start, Cause cause, Time time); /* Time already passed. */
