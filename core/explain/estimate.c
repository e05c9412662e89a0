#include "core/explain/estimate.h"

#include <stdio.h>

#define NEGLIGIBLE_CORES 1e-4
#define ROUNDED_TO_ZERO_SHARE 0.005 /* Tables give whole per cents of the machine. */

/* In cores if there is a rate, and otherwise in seconds. */
typedef struct {
  double low;
  double high; /* NAN if unknown. */
  bool is_capped;
} Cost;

/* CPU time is sampled at ticks, so a time of zero means too little to see, and bounds nothing. */
static double first_above_zero(double a, double b) { return a > 0 ? a : b; }

static double most_cores(const Evidence *e) {
  if (e->scope == SCOPE_MACHINE && e->system_share == 0) return ROUNDED_TO_ZERO_SHARE * e->cpus;
  double available = e->cpus;
  if (e->tasks_summed) available = fmin(available, (double)e->tasks_summed); /* A core each. */
  return first_above_zero(e->cores_in_kernel, first_above_zero(e->cores_used, available));
}

static Cost cost_of(double switches, double most, const Evidence *evidence, const Price *price) {
  Cost cost = {.low = switches * price->low_ns / NS_PER_S,
               .high = switches * price->high_ns / NS_PER_S};
  if (evidence->limits & LIMITS_OF_MISSING_THREADS) cost.high = NAN;
  cost.is_capped = cost.low > most || cost.high > most;
  if (cost.low > most) cost.low = most;
  if (cost.high > most) cost.high = most;
  return cost;
}

/* vmstat gives the kernel's share of the machine, and not the machine's size. Only one core is sure
 * to exist, so a high end of more could be more than the kernel had. */
static Cost cores_taken(const Evidence *evidence, const Price *price) {
  double most = most_cores(evidence);
  Cost cost = cost_of(evidence->switches_per_s, most, evidence, price);
  if (isnan(most) && evidence->system_share >= 0 && cost.high > 1) cost.high = NAN;
  return cost;
}

static Cost seconds_taken(const Evidence *evidence, const Price *price) {
  double most = first_above_zero(evidence->system_s, first_above_zero(evidence->cpu_s, NAN));
  return cost_of(evidence->switches, most, evidence, price);
}

/* An estimate has no third digit. */
static double roughly(double value) {
  char digits[32];
  snprintf(digits, sizeof digits, "%.1e", value);
  return strtod(digits, NULL);
}

/* An end that stands at a measured bound is not rounded past it. */
static Cost rounded(Cost cost) {
  if (!cost.is_capped) cost.high = roughly(cost.high);
  cost.low = fmin(roughly(cost.low), cost.high);
  return cost;
}

static void add_range(Text *text, double low, double high, Label (*format)(double)) {
  text_add(text, "%s", format(low).text);
  if (high > low) text_add(text, " to %s", format(high).text);
}

static void add_cores(Text *text, Cost cost) {
  if (cost.high < NEGLIGIBLE_CORES) {
    text_add(text, "under %s of one core", format_percent(NEGLIGIBLE_CORES).text);
    return;
  }
  text_add(text, "an estimated ");
  if (fmax(cost.low, cost.high) <= 1) {
    add_range(text, fmax(cost.low, NEGLIGIBLE_CORES / 10), cost.high, format_percent);
    text_add(text, " of one core");
  } else {
    add_range(text, cost.low, cost.high, format_number);
    text_add(text, " cores");
  }
  if (isnan(cost.high)) text_add(text, " or more");
}

static void describe_rate(Text *text, const Evidence *evidence, const Price *price) {
  Cost cost = cores_taken(evidence, price);
  text_add(text, "At %s switches per second%s, switching takes ",
           format_number(evidence->switches_per_s).text,
           evidence->limits & LIMIT_SINCE_BOOT ? " since boot" : "");
  add_cores(text, rounded(cost));
  bool could_exceed_kernel = isnan(evidence->cpus) && !(cost.high <= evidence->system_share);
  if (evidence->system_share > 0 && (could_exceed_kernel || isnan(cost.high)))
    text_add(text, ", and at most the kernel's %s of the machine",
             format_percent(evidence->system_share).text);
  text_add(text, ".");
}

static void describe_count(Text *text, const Evidence *evidence, const Price *price) {
  Cost cost = rounded(seconds_taken(evidence, price));
  text_add(text, "%s switch%s took an estimated ", format_number(evidence->switches).text,
           evidence->switches == 1 ? "" : "es");
  add_range(text, cost.low * NS_PER_S, cost.high * NS_PER_S, format_time);
  text_add(text, "%s of CPU time in all.", isnan(cost.high) ? " or more" : "");
}

static void describe_benchmark(Text *text, const Evidence *evidence) {
  if (evidence->round_trip_ns > 0) {
    text_add(text, "perf measured %s for a round trip.", format_time(evidence->round_trip_ns).text);
    return;
  }
  double low_ns = NAN;
  double high_ns = NAN;
  for (size_t i = 0; i < evidence->point_count; i++) {
    low_ns = fmin(low_ns, evidence->points[i].ns);
    high_ns = fmax(high_ns, evidence->points[i].ns);
  }
  text_add(text, "lat_ctx measured ");
  add_range(text, low_ns, high_ns, format_time);
  text_add(text, " for a switch.");
}

void estimate_describe(Text *text, const Evidence *evidence, const Price *price) {
  if (evidence->switches_per_s >= 0)
    describe_rate(text, evidence, price);
  else if (evidence->switches > 0)
    describe_count(text, evidence, price);
  else if (evidence->point_count)
    describe_benchmark(text, evidence);
  else if (evidence->switches == 0)
    text_add(text, "No switches were counted.");
}

static void describe_price(Text *text, const Evidence *evidence, const Price *price) {
  bool is_benchmark = !evidence_counts_switches(evidence);
  text_add(text, "%s ", is_benchmark ? "For comparison, a switch costs" : "One switch costs");
  add_range(text, price->low_ns, price->high_ns, format_time);
  if (isnan(price->high_ns))
    text_add(
        text,
        " or more (%s). That is a hand-off on a busy core. The probe ran on one CPU, so it has "
        "no figure for waking an idle core, and there is no high end.",
        price->origin);
  else
    text_add(text,
             " (%s). The low end is a hand-off on a busy core. The high end is nearer the truth "
             "when each one wakes an idle core.",
             price->origin);
}

cJSON *estimate_json(const Evidence *evidence, const Price *price) {
  if (!(evidence->switches_per_s >= 0 || evidence->switches > 0 || evidence->point_count))
    return cJSON_CreateNull();
  Cost cores = cores_taken(evidence, price);
  Text text = {0};
  describe_price(&text, evidence, price);
  if (cores.is_capped)
    text_add(&text, " The estimate stops at the %s.",
             evidence->cores_in_kernel > 0 ? "time that was spent in the kernel"
                                           : "CPU time that there was to use");
  cJSON *json = cJSON_CreateObject();
  PUT(json, {"source", .text = price->measured ? "measured" : "assumed"},
      {"switch_low_ns", price->low_ns}, {"switch_high_ns", price->high_ns},
      {"cores_low", cores.low}, {"cores_high", cores.high});
  json_add_text(json, "text", &text);
  return json;
}
