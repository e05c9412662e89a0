/* A results file is refused, or can be fitted, predicted, exported and put in a class. */
#include "core/analysis/class.h"
#include "core/analysis/comparison.h"
#include "core/formats/machine_file.h"
#include <assert.h>
#include <math.h>

/* A fit takes far longer than a reading, so one input in so many gets one. */
enum { FITS_ONE_IN = 64, MOST_SLICES = 50 };

static void check_predictions(Comparison *comparison) {
  for (int slice = 0; slice < MOST_SLICES; slice++)
    if (comparison_advance(comparison, COMPARISON_SLICE)) break;
  if (!comparison_machine(comparison)) return;
  Error error;
  Machine machine;
  cJSON *whole = machine_describe(comparison_machine(comparison), &error);
  assert(machine_read(whole, &machine, &error));
  cJSON_Delete(whole);
  size_t count;
  const Point *points = comparison_points(comparison, &count);
  for (size_t i = 0; i < count; i++) {
    double ns = points[i].predicted_ns;
    assert(points[i].state == POINT_PREDICTED ? ns >= 0 : isnan(ns));
  }
  if (count && points->accesses < 1e5) cJSON_Delete(comparison_ledger(comparison, 0));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const char *text = (const char *)data;
  Class class = {0};
  class_add(&class, (ClassFile){.path = "a", .text = text, .length = size});
  cJSON_Delete(class_json(&class));
  free(class_csv(&class));
  class_free(&class);

  Error error;
  Comparison *comparison = comparison_open("", text, size, &error);
  if (!comparison) return 0;
  unsigned sum = 0;
  for (size_t i = 0; i < size; i++) sum += data[i];
  if (sum % FITS_ONE_IN == 0) check_predictions(comparison);
  cJSON_Delete(comparison_json(comparison));
  free(comparison_csv(comparison));
  free(results_csv(comparison_results(comparison)));
  comparison_close(comparison);
  return 0;
}
