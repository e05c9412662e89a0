/* The one request that a reader follows through a service.
 *
 * The kernel's pipes pass a tracer along with it (kernel/pipe.c). This watches who holds the
 * tracer, and notes each leg of the journey: a stretch in which that task's code is running.
 * Nothing that is simulated depends on it. */
#pragma once

#include "core/kernel/kernel.h"

enum { MAX_LEGS = 64 };

typedef enum {
  REQUEST_NOT_HERE,
  REQUEST_ARRIVED,
  REQUEST_RUNNING,
  REQUEST_INTERRUPTED, /* Its holder has lost the core. */
  REQUEST_PASSED_ON,
  REQUEST_ANSWERED,
} RequestPhase;
extern const char *const request_phase_names[];

typedef struct {
  int task, core;
  Time start, end;
} Leg;

/* Start from {0}. */
typedef struct {
  RequestPhase phase;
  Time arrived_at;
  Time running;       /* In all the legs that have ended. */
  Time wait;          /* Before the latest leg. */
  Leg leg;            /* The latest. While it lasts, its end is its start. */
  Leg legs[MAX_LEGS]; /* The first of those that have ended. */
  int leg_count;
} Followed;

/* Call just before the request is written to its pipe. */
void followed_arrive(Followed *followed, Kernel *kernel, Channel *pipe);

static inline bool followed_is_under_way(const Followed *followed) {
  return followed->phase != REQUEST_NOT_HERE && followed->phase != REQUEST_ANSWERED;
}

/* Call after each event while it is under way. */
void followed_watch(Followed *followed, Kernel *kernel);
