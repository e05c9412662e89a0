/* A scheduling policy is a table of operations, as Linux's sched_class is.
 *
 * The scheduler proper (core.c) does what all policies have in common. It chooses a core for each
 * task, keeps the list of tasks that wait there, and counts. It tells the policy of every change,
 * and asks it one question: who runs next? A task's life on a run queue looks like this:
 *
 *              enqueue_task            set_next_task            dequeue_task
 *   elsewhere ─────────────► waiting ────────────────► running ─────────────► elsewhere
 *                             │   ▲                       │
 *   elsewhere ◄───────────────┘   └───────────────────────┘
 *              dequeue_task             put_prev_task
 *
 * To add a policy, write a file like round_robin.c, and add a line to the table in classes.c. */
#pragma once

#include "core/kernel/config.h"
#include "core/kernel/task.h"

/* Why a task loses its core. */
typedef enum {
  REASON_NONE,
  REASON_SLICE,
  REASON_WAKEUP,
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

/* One core's runnable tasks. */
typedef struct {
  const KernelConfig *config;
  Time clock;       /* The time of whatever the policy is being told. */
  Task *curr;       /* The task that was last picked, which may be the idle task. */
  TaskList waiting; /* The rest, in order of arrival unless the policy moves them. */
  NeedResched need_resched;
  void *policy_state;  /* Whatever the policy keeps for this core. */
  CoreMask movable_to; /* No waiting task may run on a core outside this. */
} RunQueue;

static inline void resched_curr(RunQueue *rq, SwitchReason reason) {
  if (rq->need_resched.set) return;
  rq->need_resched = (NeedResched){.set = true, .reason = reason, .since = rq->clock};
}

/* Only the name and pick_next_task are required. No operation is ever given the idle task. */
struct SchedClass {
  const char *name;

  /* Of the settings that only some policies heed, such as "nice", those that this one does. The
   * author of a scenario is warned of any other. Ends with NULL. */
  const char *const *settings;
  void (*set_defaults)(KernelConfig *config, int cores);

  /* The sizes of a run queue's policy_state and of a task's sched_entity. Both start as zeros. */
  size_t state_bytes, entity_bytes;

  /* The task has joined the end of `waiting`, newly woken or from another core. */
  void (*enqueue_task)(RunQueue *rq, Task *task);

  /* The task, running or waiting, leaves this run queue. Its state says why. */
  void (*dequeue_task)(RunQueue *rq, Task *task);

  /* The running task could carry on, but has gone back to the end of `waiting`. */
  void (*put_prev_task)(RunQueue *rq, Task *task);

  /* Chooses one of `waiting`, or NULL if there are none. */
  Task *(*pick_next_task)(RunQueue *rq);

  /* The chosen task has left `waiting`, and is about to become `curr`. It may be so already. */
  void (*set_next_task)(RunQueue *rq, Task *task);

  /* The timer has interrupted the running task. Call resched_curr if its turn is over. */
  void (*task_tick)(RunQueue *rq);

  /* The running task has called yield. put_prev_task follows. */
  void (*yield_task)(RunQueue *rq);

  /* Follows enqueue_task for a task that has woken. True if it should run at once. */
  bool (*wakeup_preempt)(RunQueue *rq, Task *woken);
};

extern const SchedClass *const sched_classes[]; /* Ends with NULL. */
extern const SchedClass *const default_sched_class;
