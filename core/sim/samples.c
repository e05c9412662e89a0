#include "core/sim/samples.h"

#include "core/util/random.h"

void sample_totals_add(SampleTotals *totals, Time sample) {
  totals->min = totals->count == 0 ? sample : MIN(totals->min, sample);
  totals->max = MAX(totals->max, sample);
  totals->last = sample;
  totals->sum_ns += in_ns(sample);
  totals->count++;
}

/* Which member of a group stands for it. */
static uint64_t chosen_member(uint64_t group, uint64_t members) {
  return scramble(scramble(group) + members) % members;
}

Samples samples_spread(const Samples *samples, uint64_t so_far, size_t most) {
  size_t available = (size_t)MIN(samples->count, so_far / samples->group_size);
  size_t members = MAX((available + most - 1) / most, 1);
  Samples spread = {.group_size = samples->group_size * members};
  for (size_t first = 0; first < available; first += members) {
    uint64_t member = chosen_member(spread.count, MIN(members, available - first));
    APPEND(spread.ns, spread.count, samples->ns[first + member]);
  }
  return spread;
}

void samples_add(Samples *samples, uint64_t position, Time sample) {
  if (position / samples->group_size == MAX_SAMPLES) {
    Samples halved = samples_spread(samples, position, MAX_SAMPLES / 2);
    free(samples->ns);
    *samples = halved;
  }
  uint64_t group = position / samples->group_size;
  if (position % samples->group_size == chosen_member(group, samples->group_size))
    APPEND(samples->ns, samples->count, in_ns(sample));
}

Summary samples_summarize(const Samples *samples, const SampleTotals *totals, size_t most) {
  Samples spread = samples_spread(samples, totals->count, most);
  Summary summary = summarize(spread.ns, spread.count);
  free(spread.ns);
  if (summary.count == totals->count) return summary;
  summary.min = in_ns(totals->min);
  summary.max = in_ns(totals->max);
  summary.mean = totals->sum_ns / (double)totals->count;
  return summary;
}
