#include "core/hardware/machine.h"

const char *const cost_names[] = {"trap",    "registers",     "isolate",    "tick",      "syscall",
                                  "pipe",    "futex",         "wake",       "idle_wake", "pick",
                                  "barrier", "address_space", "vector_kib", "swap",      "finish",
                                  "migrate", "instruction",   "mispredict", "basis",     NULL};
