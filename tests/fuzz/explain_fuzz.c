#include "core/explain/explain.h"

static bool is_impossible(const Evidence *evidence) {
  return evidence->switches < 0 || evidence->switches_per_s < 0 || evidence->elapsed_s < 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Reading reading;
  Error error = {{0}};
  if (!reading_parse((const char *)data, size, &reading, &error)) {
    if (!*error.message) abort();
    return 0;
  }
  for (size_t i = 0; i < reading.run_count; i++)
    if (is_impossible(&reading.runs[i].lead)) abort();
  cJSON_Delete(explain(&reading, &(Price){.low_ns = 500, .high_ns = 5000}));
  reading_free(&reading);
  return 0;
}
