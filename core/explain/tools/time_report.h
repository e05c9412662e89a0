/* What the reports of GNU's and macOS's time have in common: both print getrusage's figures. */
#pragma once

#include "core/explain/tool.h"

/* Call once the counts and the kernel's time are in the evidence. */
bool finish_time_report(double user_s, Evidence *evidence, Error *error);
