/* The values that a knob's control offers. A number knob also takes any value between them. */
#include "core/scene/knob.h"

#include <math.h>

enum { MAX_EVEN_STOPS = 64, MAX_BINARY_COUNT = 4096 };

/* The step is multiplied if there would otherwise be too many stops. */
static double next_even_stop(const Knob *knob, double value) {
  double steps = (knob->range.max - knob->range.min) / knob->step;
  return value + knob->step * ceil(steps / MAX_EVEN_STOPS);
}

/* The largest power of `base` that is at most `value`, which is at least 1. */
static double power_below(double value, double base) {
  double power = 1;
  while (power * base <= value) power *= base;
  return power;
}

/* 1, 2, 5, 10, 20… */
static double next_decimal_stop(double value) {
  double power = power_below(value, 10);
  if (value < 2 * power) return 2 * power;
  if (value < 5 * power) return 5 * power;
  return 10 * power;
}

/* 1, 2, 3, 4, 6, 8, 12… */
static double next_binary_stop(double value) {
  double power = power_below(value, 2);
  if (power > 1 && value < 1.5 * power) return 1.5 * power;
  return 2 * power;
}

/* People think of times and large counts in tens, and of sizes and small counts in twos. */
static double next_stop(const Knob *knob, double value) {
  if (!knob->log) return next_even_stop(knob, value);
  if (value < 1) return 1;
  if (knob->doubles) return 2 * value;
  bool is_large_count = knob->range.unit == UNIT_NONE && knob->range.max > MAX_BINARY_COUNT;
  if (knob->range.unit == UNIT_NS || is_large_count) return next_decimal_stop(value);
  return next_binary_stop(value);
}

static void add_number_stop(cJSON *stops, double value, Unit unit) {
  PUT(json_append_object(stops), {"value", value}, {"label", .text = format_in(value, unit).text});
}

static void add_number_stops(cJSON *stops, const Knob *knob, double current) {
  Range range = knob->range;
  double value = range.min;
  while (value < range.max) {
    double next = fmin(next_stop(knob, value), range.max);
    add_number_stop(stops, value, range.unit);
    if (current > value && current < next) add_number_stop(stops, current, range.unit);
    value = next;
  }
  add_number_stop(stops, range.max, range.unit);
}

cJSON *knob_stops(const Knob *knob, const cJSON *value) {
  cJSON *stops = cJSON_CreateArray();
  if (knob->kind == KNOB_NUMBER) add_number_stops(stops, knob, value->valuedouble);
  const cJSON *choice;
  cJSON_ArrayForEach (choice, knob->choices) {
    const char *label = cJSON_IsString(choice) ? choice->valuestring : choice->string;
    PUT(json_append_object(stops), {"value", .text = choice->string}, {"label", .text = label});
  }
  return stops;
}
