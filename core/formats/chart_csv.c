#include "core/formats/chart_csv.h"

#include "core/formats/csv.h"
#include <math.h>

/* "Time (ns)", or the label alone for an axis with no unit. */
static void add_heading(Text *csv, const cJSON *axis) {
  const char *unit = json_text(axis, "unit", NULL);
  Text heading = {0};
  text_add(&heading, "%s", json_text(axis, "label", ""));
  if (unit) text_add(&heading, " (%s)", unit);
  csv_text(csv, heading.data);
  free(heading.data);
}

/* On an axis of categories, x is an index into them. Points are nudged a little to either side so
 * that they do not hide each other, which is why x is rounded. */
static void add_x(Text *csv, const cJSON *axis, double x) {
  const cJSON *categories = cJSON_GetObjectItem(axis, "categories");
  double index = round(x);
  if (index >= 0 && index < cJSON_GetArraySize(categories))
    csv_value(csv, cJSON_GetArrayItem(categories, (int)index));
  else
    csv_number(csv, x);
}

static void add_point(Text *csv, const cJSON *x_axis, const cJSON *series, const cJSON *point) {
  csv_text(csv, json_text(series, "label", ""));
  add_x(csv, x_axis, json_value(point, "x"));
  csv_number(csv, json_value(point, "y"));
  csv_number(csv, json_value(point, "low"));
  csv_number(csv, json_value(point, "high"));
  csv_text(csv, json_text(point, "note", ""));
  csv_end_row_crlf(csv);
}

char *chart_csv(const cJSON *chart) {
  const cJSON *x_axis = cJSON_GetObjectItem(chart, "x");
  Text csv = {0};
  csv_text(&csv, "series");
  add_heading(&csv, x_axis);
  add_heading(&csv, cJSON_GetObjectItem(chart, "y"));
  csv_words(&csv, WORDS("low", "high", "note"));
  csv_end_row_crlf(&csv);

  const cJSON *series;
  const cJSON *point;
  cJSON_ArrayForEach (series, cJSON_GetObjectItem(chart, "series"))
    cJSON_ArrayForEach (point, cJSON_GetObjectItem(series, "points"))
      add_point(&csv, x_axis, series, point);
  return text_take(&csv);
}
