#include "core/kernel/sched/class.h"

/* Every policy, by the name of the table of operations in its file. */
#define EACH_SCHED_CLASS(DO)                                                                       \
  DO(fifo_class)                                                                                   \
  DO(sjf_class)                                                                                    \
  DO(stcf_class)                                                                                   \
  DO(round_robin_class)                                                                            \
  DO(priority_class)                                                                               \
  DO(mlfq_class)                                                                                   \
  DO(lottery_class)                                                                                \
  DO(stride_class)                                                                                 \
  DO(eevdf_class)

#define DECLARE(class) extern const SchedClass class;
EACH_SCHED_CLASS(DECLARE)

#define POINT_TO(class) &(class),
const SchedClass *const sched_classes[] = {EACH_SCHED_CLASS(POINT_TO) NULL};

const SchedClass *const default_sched_class = &round_robin_class;
