/* A set of problems is drawn by the core, and written to a file by the page's library. */
#pragma once

#include "wasm/bridge.h"

extern const HandleKind problem_set_kind;
