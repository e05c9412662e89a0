/* The report reads the parts of a results file that nothing else checks, and other tools' figures.
 */
#include "core/report/report.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Error error;
  Comparison *comparison = comparison_open("", (const char *)data, size, &error);
  if (!comparison) return 0;
  const cJSON *root = comparison_results(comparison)->root;
  cJSON_Delete(report_json(comparison, cJSON_GetObjectItem(root, "benchmarks")));
  cJSON_Delete(report_curves(comparison, "label"));
  comparison_close(comparison);
  return 0;
}
