#include "core/explain/evidence.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static Label format_seconds(double seconds) {
  return seconds > 0 ? format_time(seconds * NS_PER_S) : (Label){"0 s"};
}

#define OWN(field, words, writer)                                                                  \
  { .key = #field, .label = (words), .offset = offsetof(Evidence, field), .format = (writer) }
#define CONTEXT(field, words, writer)                                                              \
  {                                                                                                \
    .key = #field, .label = (words), .offset = offsetof(Evidence, field), .format = (writer),      \
    .is_context = true                                                                             \
  }

const Figure figures[] = {
    OWN(switches, "Switches", format_number),
    OWN(voluntary, "Voluntary", format_number),
    OWN(involuntary, "Involuntary", format_number),
    OWN(switches_per_s, "Switches per second", format_number),
    OWN(peak_per_s, "Peak per second", format_number),
    OWN(voluntary_per_s, "Voluntary per second", format_number),
    OWN(involuntary_per_s, "Involuntary per second", format_number),
    OWN(since_boot_per_s, "Per second since boot", format_number),
    OWN(migrations, "Migrations", format_number),
    OWN(elapsed_s, "Elapsed time", format_seconds),
    OWN(cpu_s, "CPU time", format_seconds),
    OWN(system_s, "Kernel time", format_seconds),
    OWN(waiting_s, "Time waiting for a CPU", format_seconds),
    OWN(cores_used, "Cores in use", format_number),
    OWN(cores_in_kernel, "Cores in the kernel", format_number),
    OWN(cores_waiting, "Tasks kept waiting", format_number),
    OWN(mean_wait_ns, "Mean wait for a CPU", format_time),
    OWN(longest_wait_ns, "Longest wait for a CPU", format_time),
    OWN(threads, "Threads in the process", format_number),
    OWN(major_faults, "Major page faults", format_number),
    CONTEXT(cpus, "CPUs", format_number),
    CONTEXT(runnable, "Tasks running or ready", format_number),
    CONTEXT(interrupts_per_s, "Interrupts per second", format_number),
    CONTEXT(swap_in_bytes_per_s, "Swapped in per second", format_bytes),
    CONTEXT(swap_out_bytes_per_s, "Swapped out per second", format_bytes),
    CONTEXT(user_share, "In programs", format_percent),
    CONTEXT(system_share, "In the kernel", format_percent),
    CONTEXT(idle_share, "Idle", format_percent),
    CONTEXT(iowait_share, "Waiting for I/O", format_percent),
    CONTEXT(steal_share, "Stolen", format_percent),
    CONTEXT(throttled_share, "Periods throttled", format_percent),
    CONTEXT(cpu_pressure, "Stalled on a CPU", format_percent),
    CONTEXT(memory_pressure, "Stalled on memory", format_percent),
    CONTEXT(io_pressure, "Stalled on I/O", format_percent),
    CONTEXT(round_trip_ns, "Round trip", format_time),
    {0},
};

static double *field(Evidence *evidence, const Figure *figure) {
  return (double *)((char *)evidence + figure->offset);
}

double evidence_figure(const Evidence *evidence, const Figure *figure) {
  return *(const double *)((const char *)evidence + figure->offset);
}

Evidence evidence_empty(void) {
  Evidence evidence = {0};
  for (const Figure *figure = figures; figure->key; figure++) *field(&evidence, figure) = NAN;
  return evidence;
}

static void fill(double *figure, double value) {
  if (isnan(*figure)) *figure = value;
}

void evidence_derive(Evidence *e) {
  fill(&e->switches, e->voluntary + e->involuntary);
  fill(&e->switches_per_s, ratio(e->switches, e->elapsed_s));
  fill(&e->voluntary_per_s, ratio(e->voluntary, e->elapsed_s));
  fill(&e->involuntary_per_s, ratio(e->involuntary, e->elapsed_s));
  fill(&e->switches_per_s, e->voluntary_per_s + e->involuntary_per_s);
  fill(&e->cores_used, ratio(e->cpu_s, e->elapsed_s));
  fill(&e->cores_in_kernel, ratio(e->system_s, e->elapsed_s));
  if (e->scope != SCOPE_MACHINE) return;
  fill(&e->cores_used, (e->user_share + e->system_share) * e->cpus);
  fill(&e->cores_in_kernel, e->system_share * e->cpus);
}

void evidence_fill(Evidence *evidence, const Evidence *other) {
  for (const Figure *figure = figures; figure->key; figure++)
    fill(field(evidence, figure), evidence_figure(other, figure));
  if (!*evidence->hungriest.name.text) evidence->hungriest = other->hungriest;
  if (!*evidence->most_delayed.name.text) evidence->most_delayed = other->most_delayed;
}

void evidence_fill_context(Evidence *evidence, const Evidence *other) {
  for (const Figure *figure = figures; figure->key; figure++)
    if (figure->is_context) fill(field(evidence, figure), evidence_figure(other, figure));
}

bool evidence_counts_switches(const Evidence *evidence) {
  return evidence->switches >= 0 || evidence->switches_per_s >= 0;
}

double evidence_voluntary_share(const Evidence *evidence) {
  double share = ratio(evidence->voluntary, evidence->switches);
  fill(&share, ratio(evidence->voluntary_per_s, evidence->switches_per_s));
  return share;
}

void add_basis(Evidence *evidence, const char *format, ...) {
  size_t length = strlen(evidence->basis);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(evidence->basis + length, sizeof evidence->basis - length, format, arguments);
  va_end(arguments);
}

/* One point past the limit is kept, so that the excess can be noticed and refused. */
void add_benchmark_point(Evidence *evidence, BenchmarkPoint point) {
  if (evidence->point_count <= BENCHMARK_MAX_POINTS)
    APPEND(evidence->points, evidence->point_count, point);
}

void leave_out_impossible(Evidence *evidence, Label row) {
  if (evidence->impossible_rows == 0) evidence->first_impossible = row;
  evidence->impossible_rows++;
}
