/* What the calls about a results file share. */
#pragma once

#include "wasm/bridge.h"

extern const HandleKind comparison_kind;
