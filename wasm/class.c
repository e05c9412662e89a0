/* The class view's calls: many results files, added one at a time. */
#include "wasm/report.h"

#include "core/analysis/class.h"
#include "core/explain/reading.h"
#include "core/report/report.h"

static void release_class(void *class) {
  class_free(class);
  free(class);
}
static const HandleKind class_kind = {release_class};

EXPORT(class_open) {
  handle_keep(request, allocate(1, sizeof(Class)), &class_kind);
  return cJSON_CreateObject();
}

/* {"path", "in_folder"}, and a "problem" if the file could not be read. Replies whether the file
 * has a row. */
EXPORT(class_add) {
  Class *class = handle_object(request, &class_kind, error);
  if (!class) return NULL;
  ClassFile file = {.path = json_text(request->json, "path", ""),
                    .in_folder = cJSON_IsTrue(cJSON_GetObjectItem(request->json, "in_folder")),
                    .text = request->text,
                    .length = request->length,
                    .problem = json_text(request->json, "problem", NULL)};
  /* The command sets a benchmark's output aside, so here too it must get no row. */
  cJSON *benchmark = benchmark_read(file.text, file.length);
  if (benchmark) file.in_folder = true;
  cJSON_Delete(benchmark);

  bool has_row = class_add(class, file);
  if (class_check_size(class, error)) return cJSON_CreateBool(has_row);
  class_remove(class, file.path);
  return NULL;
}

EXPORT(class_remove) {
  Class *class = handle_object(request, &class_kind, error);
  if (!class) return NULL;
  class_remove(class, json_text(request->json, "path", ""));
  return cJSON_CreateNull();
}

/* Files reach the page in any order, and its table and CSV must be the command's for a folder. */
static Class *sorted_class(const Call *request, Error *error) {
  Class *class = handle_object(request, &class_kind, error);
  if (class) class_sort(class);
  return class;
}

EXPORT(class_report) {
  const Class *class = sorted_class(request, error);
  if (!class) return NULL;
  cJSON *report = class_json(class);
  cJSON_AddItemToObject(report, "distributions", report_distributions(report));
  return report;
}

EXPORT(class_csv) {
  const Class *class = sorted_class(request, error);
  return class ? string_reply(class_csv(class)) : NULL;
}

/* One machine's curves, to be laid over the others'. */
EXPORT(results_curves) {
  const Comparison *comparison = handle_object(request, &comparison_kind, error);
  return comparison ? report_curves(comparison, json_text(request->json, "label", "")) : NULL;
}
