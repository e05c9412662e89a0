/* How each headline figure is spread across a class. A plot has a row for each group of machines:
 * its median and quartiles, and a dot for every member. */
#include "core/report/plot.h"

#include "core/analysis/class.h"
#include "core/util/random.h"
#include <math.h>
#include <stdio.h>
#include <string.h>

static bool is_grouped_by(const cJSON *group, const char *by) {
  return strcmp(json_text(group, "by", ""), by) == 0;
}

static Series members_series(const cJSON *group) {
  if (is_grouped_by(group, "all")) return (Series){"Every machine", COLOR_A, STYLE_HOLLOW};
  if (is_grouped_by(group, "arch")) return (Series){"By architecture", COLOR_C, STYLE_HOLLOW};
  return (Series){"By platform", COLOR_B, STYLE_HOLLOW};
}

/* Dots are scattered up to 0.15 either side of their row, so that equal machines do not hide each
 * other. A machine has the same offset in every row. */
static double jitter(uint64_t submission_number) {
  double hundredths = (double)(scramble(submission_number) % 31);
  return hundredths / 100 - 0.15;
}

static void plot_members(Plot *plot, const cJSON *class, const cJSON *group, const char *headline,
                         int row) {
  const cJSON *submissions = cJSON_GetObjectItem(class, "submissions");
  uint64_t number = 0;
  const cJSON *submission;
  cJSON_ArrayForEach (submission, submissions) {
    number++;
    if (!class_group_has(group, submission)) continue;
    double value = number_in(cJSON_GetObjectItem(submission, "figures"), headline);
    cJSON *dot = plot_dot(plot, members_series(group), row + jitter(number), value);
    cJSON_AddStringToObject(dot, "note", json_text(submission, "path", ""));
  }
}

static Label format_on_axis(double value, AxisUnit unit) {
  return unit == AXIS_NS ? format_time(value) : format_ratio(value);
}

static void plot_group(Plot *plot, const cJSON *class, const cJSON *group, const char *headline,
                       AxisUnit unit) {
  const cJSON *spread = cJSON_GetObjectItem(cJSON_GetObjectItem(group, "figures"), headline);
  double count = number_in(spread, "count");
  if (isnan(count) || count <= 0) return;
  double q1 = number_in(spread, "q1");
  double median = number_in(spread, "median");
  double q3 = number_in(spread, "q3");

  bool everyone = is_grouped_by(group, "all");
  const char *name = everyone ? "All machines" : json_text(group, "name", "");
  char title[96];
  snprintf(title, sizeof title, "%.40s (%.0f)", name, count);
  int row = plot_category(plot, title);
  cJSON *cross =
      plot_dot(plot, (Series){"Median and quartiles", COLOR_INK, STYLE_CROSS}, row, median);
  dot_set_spread(cross, q1, q3);
  plot_members(plot, class, group, headline, row);
  if (everyone)
    text_add(&plot->sentence,
             "The median is %s, and the middle half of the machines lie from %s to %s.",
             format_on_axis(median, unit).text, format_on_axis(q1, unit).text,
             format_on_axis(q3, unit).text);
}

static void plot_distribution(cJSON *variants, const cJSON *class, const cJSON *figure) {
  const char *headline = json_text(figure, "name", "");
  const char *title = json_text(figure, "title", "");
  AxisUnit unit = strcmp(json_text(figure, "unit", ""), "ns") == 0 ? AXIS_NS : AXIS_RATIO;
  Plot plot = plot_begin(NULL, title, (Axis){"Group"}, (Axis){title, unit});
  const cJSON *groups = cJSON_GetObjectItem(class, "groups");
  const cJSON *group;
  cJSON_ArrayForEach (group, groups) plot_group(&plot, class, group, headline, unit);
  plot_end(&plot, variants, title);
}

cJSON *report_distributions(const cJSON *class) {
  cJSON *variants = cJSON_CreateArray();
  const cJSON *figures = cJSON_GetObjectItem(class, "figures");
  const cJSON *figure;
  cJSON_ArrayForEach (figure, figures) plot_distribution(variants, class, figure);
  return variants;
}
