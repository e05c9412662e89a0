/* The call behind every chart's CSV button. */
#include "core/formats/chart_csv.h"
#include "wasm/bridge.h"

/* The request is the chart itself. */
EXPORT(chart_csv) { return string_reply(chart_csv(request->json)); }
