/* The steps into the kernel and out again. A switch, if there is one, comes between them.
 *
 * Each returns false if it had nothing to do. A kernel thread and the idle task are in the kernel
 * already, so for them most of these do nothing. */
#pragma once

#include "core/kernel/kernel.h"

bool enter_kernel_mode(Kernel *kernel, Core *core);
bool swap_isolated_table(Kernel *kernel, Core *core);
bool save_user_registers(Kernel *kernel, Core *core);
bool handle_entry(Kernel *kernel, Core *core);
bool check_need_resched(Kernel *kernel, Core *core);
bool restore_user_registers(Kernel *kernel, Core *core);
bool return_to_user_mode(Kernel *kernel, Core *core);
