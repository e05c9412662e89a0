/* Judging a file's rows from what the file itself holds.
 *
 * A probe that watches for disturbance has judged its own samples, and says so with "watched". For
 * any other file, the reader must find the signs. It also sets aside rows that the machine's clock
 * was too coarse to time. */
#include "core/formats/results_withhold.h"

#include <math.h>

#define BUSY "other programs were using the CPU"
#define STOLEN "the hypervisor took the CPU away"
#define COARSE "the clock is too coarse to time so short a pass"

/* Two experiments record how long a task with a CPU to itself went without it. Each of their
 * samples is a witness to the state of the machine at that moment. */
typedef struct {
  int count;
  int kept_waiting;
} Witnesses;

static void add_witness(Witnesses *witnesses, double waiting_ns, double wall_ns) {
  const double long_wait_share = 0.15;
  witnesses->count++;
  if (waiting_ns > long_wait_share * wall_ns) witnesses->kept_waiting++;
}

static const cJSON *first_in(const cJSON *row, const char *key) {
  return cJSON_GetArrayItem(cJSON_GetObjectItem(row, key), 0);
}

static void hear_lone_thread(Witnesses *witnesses, const cJSON *row) {
  const cJSON *waiting = first_in(row, "waiting_ns");
  for (const cJSON *wall = first_in(row, "samples_ns"); wall && waiting; wall = wall->next) {
    add_witness(witnesses, cJSON_GetNumberValue(waiting), wall->valuedouble);
    waiting = waiting->next;
  }
}

static void hear_lone_chase(Witnesses *witnesses, const cJSON *row) {
  const cJSON *cpu = first_in(row, "cpu_ns");
  for (const cJSON *wall = first_in(row, "samples_ns"); wall && cpu; wall = wall->next) {
    add_witness(witnesses, wall->valuedouble - cJSON_GetNumberValue(cpu), wall->valuedouble);
    cpu = cpu->next;
  }
}

typedef struct {
  Witnesses lone_thread;
  Witnesses lone_chase;
} Testimony;

static Testimony hear_witnesses(const Results *results) {
  Testimony testimony = {0};
  for (size_t i = 0; i < results->count; i++) {
    const Measurement *measurement = &results->measurements[i];
    const cJSON *params = cJSON_GetObjectItem(measurement->row, "params");
    Experiment experiment = measurement->setup.experiment;
    bool no_company = find_word(WORDS("none"), json_text(params, "company", "")) == 0;
    if (experiment == EXPERIMENT_OVERSUBSCRIBE && json_value(params, "threads") == 1)
      hear_lone_thread(&testimony.lone_thread, measurement->row);
    if (experiment == EXPERIMENT_NEIGHBOUR && no_company)
      hear_lone_chase(&testimony.lone_chase, measurement->row);
  }
  return testimony;
}

/* An experiment that the file lacks has no witnesses, and so denies nothing. */
static bool deny_waiting(Witnesses witnesses) {
  const double many = 1.0 / 3;
  return witnesses.kept_waiting < many * witnesses.count;
}

/* The operations in one timed interval. */
static double batch_of(const Measurement *measurement) {
  double batch = json_value(measurement->row, "batch");
  return batch >= 1 ? batch : 1;
}

/* A batch of round trips on one core is very steady, unless another task's time slice falls in it.
 * That makes it several times as long. */
static bool round_trips_were_interrupted(const Results *results) {
  for (size_t i = 0; i < results->count; i++) {
    const Measurement *row = &results->measurements[i];
    Setup setup = row->setup;
    bool on_one_core = setup.experiment == EXPERIMENT_PINGPONG && setup.placement == PLACEMENT_SAME;
    if (on_one_core && batch_of(row) > 1 && row->ns.q3 > 3 * row->ns.min) return true;
  }
  return false;
}

/* What disturbed a run that was not watched, or NULL. A slow machine shows none of these signs. */
static const char *find_disturbance(const Results *results) {
  const double heavy_steal = 0.1;
  const cJSON *run = cJSON_GetObjectItem(results->root, "run");
  if (results_were_watched(results)) return NULL;
  if (json_value(run, "steal_fraction") > heavy_steal) return STOLEN;
  Testimony testimony = hear_witnesses(results);
  if (testimony.lone_thread.count + testimony.lone_chase.count == 0)
    return round_trips_were_interrupted(results) ? BUSY : NULL;
  /* The two run seconds apart, so lasting work shows in both, and a passing burst in one. */
  bool denied = deny_waiting(testimony.lone_thread) || deny_waiting(testimony.lone_chase);
  return denied ? NULL : BUSY;
}

/* One task that never leaves the CPU gives a true median even on a busy machine, provided that the
 * timed interval is shorter than any time slice. Had another task run in it, it would be longer. */
static bool survives_disturbance(const Measurement *measurement) {
  const double shortest_slice_ns = 500000;
  switch (measurement->setup.experiment) {
  case EXPERIMENT_CLOCK:
  case EXPERIMENT_SYSCALL:
  case EXPERIMENT_SELF_PIPE:
  case EXPERIMENT_SOLO:
  case EXPERIMENT_TLB_SOLO:
    return measurement->ns.median * batch_of(measurement) < shortest_slice_ns;
  default: return false;
  }
}

/* The file's resolution is the smallest step between two readings. For a fine clock that is only
 * the time of one reading, and this returns 0. */
static double clock_tick_ns(const Results *results) {
  double reading_ns = 25;
  for (size_t i = 0; i < results->count; i++)
    if (results->measurements[i].setup.experiment == EXPERIMENT_CLOCK)
      reading_ns = results->measurements[i].ns.median;
  double resolution_ns = json_value(results->machine, "clock_resolution_ns");
  return resolution_ns > 1.5 * reading_ns ? resolution_ns : 0;
}

/* A median of a few ticks is mostly rounding, unless each sample is a mean of many. */
static bool is_unresolved(const Measurement *measurement, double tick_ns) {
  const double fewest_ticks = 4;
  bool averaged =
      batch_of(measurement) > 1 || json_value(measurement->row, "passes_per_sample") > 1;
  return !averaged && measurement->ns.median < fewest_ticks * tick_ns;
}

void results_withhold_unsound(Results *results) {
  const char *disturbance = find_disturbance(results);
  double tick_ns = clock_tick_ns(results);
  size_t kept = 0;
  for (size_t i = 0; i < results->count; i++) {
    Measurement measurement = results->measurements[i];
    Withheld withheld = {.setup = measurement.setup,
                         .row = measurement.row,
                         .digest = measurement.digest,
                         .disturbed = disturbance && !survives_disturbance(&measurement)};
    if (withheld.disturbed || is_unresolved(&measurement, tick_ns)) {
      withheld.reason = withheld.disturbed ? disturbance : COARSE;
      APPEND(results->withheld, results->withheld_count, withheld);
    } else {
      results->measurements[kept] = measurement;
      kept++;
    }
  }
  results->count = kept;
}
