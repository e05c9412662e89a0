#include "core/formats/results.h"

#include "core/formats/file_kind.h"
#include "core/formats/results_withhold.h"
#include "core/util/random.h"
#include <math.h>
#include <string.h>

/* Why a sample cannot be a time, or NULL if it can. */
static const char *sample_fault(const cJSON *sample) {
  if (cJSON_IsNull(sample)) return "is missing (null)";
  if (!cJSON_IsNumber(sample)) return "is not a number";
  if (isinf(sample->valuedouble)) return "is infinite";
  if (sample->valuedouble < 0) return "is negative";
  if (sample->valuedouble > MAX_TIME_NS) return "is longer than an hour";
  return NULL;
}

/* Adds a list's samples to a hash, in their order. No two runs time alike to the last digit, so
 * rows with the same digest are copies. */
static uint64_t digest_with(uint64_t digest, const cJSON *samples) {
  const cJSON *sample;
  cJSON_ArrayForEach (sample, samples) {
    uint64_t bits;
    memcpy(&bits, &sample->valuedouble, sizeof bits);
    digest = scramble(digest + 1) ^ bits;
  }
  return digest;
}

/* "disturbed_ns" holds a list of samples for each cause. */
static uint64_t digest_of(const cJSON *row) {
  uint64_t digest = digest_with(0, cJSON_GetObjectItem(row, "samples_ns"));
  const cJSON *samples;
  cJSON_ArrayForEach (samples, cJSON_GetObjectItem(row, "disturbed_ns"))
    digest = digest_with(digest, samples);
  return digest;
}

static size_t count_disturbed(const cJSON *row) {
  size_t count = 0;
  const cJSON *samples;
  cJSON_ArrayForEach (samples, cJSON_GetObjectItem(row, "disturbed_ns"))
    count += (size_t)cJSON_GetArraySize(samples);
  return count;
}

static bool read_samples(const cJSON *samples, Measurement *measurement, Error *error) {
  if (!samples) return fail(error, "missing");
  if (!cJSON_IsArray(samples)) return fail(error, "must be a list of numbers");
  if (!samples->child) return fail(error, "empty");

  double *values = allocate((size_t)cJSON_GetArraySize(samples), sizeof *values);
  size_t count = 0;
  const cJSON *sample;
  cJSON_ArrayForEach (sample, samples) {
    const char *fault = sample_fault(sample);
    if (fault) {
      free(values);
      return fail(error, "sample %zu %s", count + 1, fault);
    }
    values[count] = sample->valuedouble;
    count++;
  }
  measurement->ns = summarize(values, count);
  free(values);
  return true;
}

static bool read_setup(const cJSON *row, Setup *setup, Error *error) {
  const char *name = json_text(row, "experiment", NULL);
  if (!name) return fail(error, "must be an object that names its \"experiment\"");
  int known = find_word(experiment_names, name);
  *setup = (Setup){.experiment = known < 0 ? EXPERIMENT_UNKNOWN : (Experiment)known};
  if (!setup_read(cJSON_GetObjectItem(row, "params"), setup, error))
    return fail_in(error, "%.40s: params", name);
  return true;
}

static bool read_measurement(const cJSON *row, Measurement *measurement, Error *error) {
  *measurement = (Measurement){
      .row = row, .digest = digest_of(row), .disturbed_samples = count_disturbed(row)};
  if (!read_setup(row, &measurement->setup, error)) return false;
  if (!read_samples(cJSON_GetObjectItem(row, "samples_ns"), measurement, error)) {
    Label setup = setup_describe(measurement->setup);
    return fail_in(error, "%.40s%s%s: samples_ns", json_text(row, "experiment", ""),
                   *setup.text ? " " : "", setup.text);
  }
  return true;
}

static bool check_rows(const cJSON *rows, Error *error) {
  if (!cJSON_IsArray(rows)) return fail(error, "must be a list");
  if (cJSON_GetArraySize(rows) > RESULTS_MAX_ROWS)
    return fail(error, "more than the limit of %s", format_number(RESULTS_MAX_ROWS).text);
  return true;
}

/* The rows that the probe itself withheld. */
static bool read_withheld(Results *results, Error *error) {
  const cJSON *rows = cJSON_GetObjectItem(results->root, "withheld");
  if (rows && !check_rows(rows, error)) return fail_in(error, "withheld");
  const cJSON *row;
  cJSON_ArrayForEach (row, rows) {
    Withheld withheld = {.row = row,
                         .digest = digest_of(row),
                         .reason = json_text(row, "reason", "too few samples were clean"),
                         .disturbed = true};
    if (!read_setup(row, &withheld.setup, error))
      return fail_in(error, "withheld row %zu", results->withheld_count + 1);
    APPEND(results->withheld, results->withheld_count, withheld);
  }
  return true;
}

static bool read_measurements(Results *results, Error *error) {
  if (!json_require(results->root, "measurements", error)) return false;
  const cJSON *rows = cJSON_GetObjectItem(results->root, "measurements");
  if (!check_rows(rows, error)) return fail_in(error, "measurements");
  int count = cJSON_GetArraySize(rows);
  if (count == 0 && results->withheld_count == 0)
    return fail(error, "measurements: the list is empty");

  results->measurements = allocate((size_t)count, sizeof *results->measurements);
  const cJSON *row;
  cJSON_ArrayForEach (row, rows) {
    if (!read_measurement(row, &results->measurements[results->count], error))
      return fail_in(error, "measurement %zu", results->count + 1);
    results->count++;
  }
  return true;
}

static bool read_power_of_two(const cJSON *machine, const char *key, int min, int max, int *value,
                              Error *error) {
  if (!json_int(machine, key, min, max, value, error)) return false;
  bool one_bit_set = (*value & (*value - 1)) == 0;
  if (!one_bit_set) return fail(error, "%s: must be a power of two", key);
  return true;
}

static bool read_machine(Results *results, Error *error) {
  const cJSON *machine = cJSON_GetObjectItem(results->root, "machine");
  if (machine && !cJSON_IsObject(machine)) return fail(error, "must be an object");
  results->machine = machine;
  results->line_bytes = 64;
  results->page_bytes = 4 * KIB;
  return read_power_of_two(machine, "line_bytes", 16, 256, &results->line_bytes, error) &&
         read_power_of_two(machine, "page_bytes", KIB, 64 * KIB, &results->page_bytes, error);
}

/* Rows with the same setup keep the file's order, so that a search finds the first of them. */
static int by_setup_then_position(const void *left, const void *right) {
  const Measurement *a = *(const Measurement *const *)left;
  const Measurement *b = *(const Measurement *const *)right;
  int order = setup_compare(&a->setup, &b->setup);
  if (order != 0) return order;
  return (int)(a - b);
}

static void sort_rows(Results *results) {
  results->sorted = allocate(results->count, sizeof(const Measurement *));
  for (size_t i = 0; i < results->count; i++) results->sorted[i] = &results->measurements[i];
  qsort(results->sorted, results->count, sizeof(const Measurement *), by_setup_then_position);
}

static bool read_root(Results *results, Error *error) {
  if (!json_check_format(results->root, "switchlab-results", RESULTS_VERSION, error)) return false;
  if (!read_machine(results, error)) return fail_in(error, "machine");
  if (!read_withheld(results, error)) return false;
  if (!read_measurements(results, error)) return false;
  results_withhold_unsound(results);
  sort_rows(results);
  return true;
}

bool results_read(const char *text, size_t length, Results *results, Error *error) {
  *results = (Results){.root = json_parse(text, length, error)};
  if (results->root && read_root(results, error)) return true;
  results_free(results);
  file_name_mistake(text, length, FILE_RESULTS, error);
  return false;
}

void results_free(Results *results) {
  cJSON_Delete(results->root);
  free(results->measurements);
  free(results->sorted);
  free(results->withheld);
  *results = (Results){0};
}

Results results_with_role(const Results *results, Role role) {
  Results part = {.machine = results->machine,
                  .line_bytes = results->line_bytes,
                  .page_bytes = results->page_bytes,
                  .measurements = allocate(results->count, sizeof(Measurement))};
  for (size_t i = 0; i < results->count; i++) {
    const Measurement *row = &results->measurements[i];
    if (experiment_role(row->setup.experiment) != role) continue;
    part.measurements[part.count] = *row;
    part.count++;
  }
  sort_rows(&part);
  return part;
}

/* A binary search for the first sorted row that does not come before the setup. The C library's
 * bsearch may return any of several equal rows. */
const Measurement *results_find(const Results *results, Setup setup) {
  size_t low = 0;
  size_t high = results->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (setup_compare(&results->sorted[middle]->setup, &setup) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  bool found = low < results->count && setup_equal(results->sorted[low]->setup, setup);
  return found ? results->sorted[low] : NULL;
}

double results_median_ns(const Results *results, Setup setup) {
  const Measurement *row = results_find(results, setup);
  return row ? row->ns.median : NAN;
}

const char *results_label(const Results *results) {
  const char *machine_label = json_text(results->machine, "label", "");
  return json_text(results->root, "label", machine_label);
}
