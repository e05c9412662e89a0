/* What each task of each experiment does. docs/results-format.md says what a sample means. */
#pragma once

#include "probe/experiments.h"

/* handoffs.c: calls and switches with no data. */
Program run_clock;
Program run_syscall;
Program run_self_pipe;
Program run_pingpong;
Program run_reference;

/* working_sets.c: one task's passes over a buffer, with something different between them. */
Program run_solo;
Program run_tlb_solo;
Program run_idle_solo;
Program run_decay;
Program run_rotate;
Program run_migrate;
Program run_move;

/* turns.c: passes by tasks that take turns. */
Program run_handover;
Program run_idle_handover;
Program run_footprint;
Program run_ring;

/* sharing.c: tasks that compete for a CPU. */
Program run_counters;
Program run_oversubscribe;
Program run_neighbour;
