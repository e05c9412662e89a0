#include "core/hardware/machine.h"

/* The keys of a machine file's "costs". */
const char *const cost_names[] = {
    [COST_TRAP] = "trap",
    [COST_REGISTERS] = "registers",
    [COST_ISOLATE] = "isolate",
    [COST_TICK] = "tick",
    [COST_SYSCALL] = "syscall",
    [COST_PIPE] = "pipe",
    [COST_FUTEX] = "futex",
    [COST_WAKE] = "wake",
    [COST_IDLE_WAKE] = "idle_wake",
    [COST_PICK] = "pick",
    [COST_BARRIER] = "barrier",
    [COST_ADDRESS_SPACE] = "address_space",
    [COST_VECTOR_KIB] = "vector_kib",
    [COST_SWAP] = "swap",
    [COST_FINISH] = "finish",
    [COST_MIGRATE] = "migrate",
    [COST_USER_SWITCH] = "user_switch",
    [COST_INSTRUCTION] = "instruction",
    [COST_MISPREDICT] = "mispredict",
    [COSTS] = "basis", /* Not a cost: it says where they came from. */
    NULL,
};
