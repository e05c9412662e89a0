/* The core's number formats, as a small module of their own that wasm/format.ts calls.
 *
 * Views and charts choose their ticks while they draw, and cannot wait for the worker. Each export
 * is named after a Unit in schemas/frame.schema.json. Its text lasts until the next call. */
#include "core/util/format.h"
#include "wasm/bridge.h"
#include <stdio.h>

static const char *keep(Label label) {
  static Label kept;
  kept = label;
  return kept.text;
}

EXPORTED_AS("count") const char *count_text(double count) { return keep(format_number(count)); }
EXPORTED_AS("ns") const char *time_text(double ns) { return keep(format_time(ns)); }
EXPORTED_AS("bytes") const char *size_text(double bytes) { return keep(format_bytes(bytes)); }
EXPORTED_AS("fraction") const char *percent_text(double part) { return keep(format_percent(part)); }

/* Ticks such as 1.25× need more digits than a ratio gets in a sentence. */
EXPORTED_AS("ratio") const char *ratio_text(double ratio) {
  Label label;
  snprintf(label.text, sizeof label.text, "%.32s×", format_number(ratio).text);
  return keep(label);
}
