/* What a policy works with: one core's running task, and the queue from which that core picks. */
#pragma once

#include "core/kernel/config.h"
#include "core/kernel/notices.h"
#include "core/kernel/task.h"

/* Why a task loses its core. */
typedef enum {
  REASON_NONE,
  REASON_SLICE,
  REASON_WAKEUP,
  REASON_OUTRANKED, /* A waiting task's priority has risen, or its own has fallen. */
  REASON_YIELD,
  REASON_THROTTLED,
  REASON_BLOCKED,
  REASON_MOVED,
  REASON_EXITED,
  SWITCH_REASONS
} SwitchReason;

/* A request for a switch. It is only a note, which the core acts on when it next leaves the
 * kernel. Linux keeps it as the flag TIF_NEED_RESCHED. */
typedef struct {
  bool set;
  SwitchReason reason;
  Time since;
} NeedResched;

/* How much longer a task will compute before it next blocks or exits, or NEVER. No real kernel can
 * know this, which is the textbook's objection to SJF and STCF. The simulator reads the program. */
typedef struct {
  Time (*burst_left)(const void *context, const Task *task, Time now);
  const void *context;
} Oracle;

/* The tasks that are ready to run. Each core has such a queue, unless all cores share one. */
typedef struct {
  TaskList waiting;   /* In order of arrival, unless the policy moves them. */
  SortedQueue sorted; /* For a policy that keeps them in some other order. */
  void *policy_state; /* Whatever else the policy keeps for this queue. */
  uint64_t random;
  CoreMask movable_to; /* No waiting task may run on a core outside this. */
} ReadyQueue;

typedef struct {
  const KernelConfig *config;
  const Oracle *oracle;
  Notices *notices;
  ReadyQueue *queue;

  Time clock; /* The time of whatever the policy is being told. */
  Task *curr; /* The task that was last picked, which may be the idle task. */
  NeedResched need_resched;
  Time picked_at;     /* When curr was. */
  Time charged_until; /* NEVER while curr is idle, or is being switched in or out. */
  Time paused_at;     /* When curr was last interrupted, or began to sleep. */
  bool is_paused;     /* It has been in the kernel ever since. */
  Time tick_due;      /* When the latest tick fell due. */
} RunQueue;

static inline void resched_curr(RunQueue *rq, SwitchReason reason) {
  if (rq->need_resched.set) return;
  rq->need_resched = (NeedResched){.set = true, .reason = reason, .since = rq->clock};
}

/* The task that was last picked is still running, and is not the idle task. */
static inline bool rq_is_busy(const RunQueue *rq) {
  return !task_is_idle(rq->curr) && rq->curr->state == TASK_RUNNING;
}

static inline Time burst_left(const RunQueue *rq, const Task *task) {
  return rq->oracle->burst_left(rq->oracle->context, task, rq->clock);
}

/* How long the task has run since it was last charged. Interrupts and switches are not charged to
 * it. Otherwise a job of just one slice would overrun by a microsecond, and wait a whole round. */
static inline Time uncharged_runtime(const RunQueue *rq, const Task *task) {
  Time until = rq->is_paused ? MIN(rq->clock, rq->paused_at) : rq->clock;
  if (task != rq->curr || until <= rq->charged_until) return 0;
  return until - rq->charged_until;
}

/* The same for the running task, which from here on counts as charged. */
static inline Time take_runtime(RunQueue *rq) {
  Time runtime = uncharged_runtime(rq, rq->curr);
  rq->charged_until += runtime;
  return runtime;
}

static inline void announce(RunQueue *rq, const char *name, const Task *task, const Task *other) {
  notices_add(rq->notices,
              (Notice){.name = name, .types = ON_POLICY | ON_PHASE, .task = task, .other = other});
}
