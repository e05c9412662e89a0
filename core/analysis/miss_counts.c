#include "core/analysis/miss_counts.h"

#include "core/analysis/experiment.h"
#include <math.h>

static const PolicyCurves *curves_in_use(const FittedLevel *level) {
  const PolicyCurves *curves = level->policies;
  while (curves->policy != level->shape.policy || curves->hashed != level->shape.hashed) curves++;
  return curves;
}

/* A chase through every line meets its pages at random. The other passes visit each page once, in
 * the same order every time. */
static bool chases_every_line(const SoloPass *pass) {
  return pass->setup.pattern == PARAM_CHASE && pass->setup.pages == 0;
}

/* No policy can foresee a random page, so an access hits as often as its page happens to be among
 * those held. Where pages come in order, only the first access to each can miss. */
static double tlb_miss_rate(const FittedLevel *tlb, const SoloPass *pass) {
  if (pass->setup.flush) return 1;
  double entries = shape_entries(tlb->shape);
  if (chases_every_line(pass)) return fmax(1 - entries / pass->pages, 0);
  double page_miss_rate = miss_curve_at(&curves_in_use(tlb)->plain, pass->pages / entries);
  return page_miss_rate * pass->pages / pass->accesses;
}

void count_tlb_misses(const MemoryModel *model, const SoloPass *pass, double counts[MAX_COSTS]) {
  double rate = 1;
  for (int i = 0; i < model->tlbs.count; i++) {
    const FittedLevel *tlb = &model->tlbs.levels[i];
    rate = fmin(rate, tlb_miss_rate(tlb, pass));
    counts[tlb->miss_cost] = rate;
  }
}

/* One pass against one cache. */
typedef struct {
  const MissCurve *curve;
  double pair_share; /* Of its misses that fetch a partner. */
  double own_ratio;  /* Of the pass's lines to the cache's. */
  double most_rate;  /* That of the level above. */
} Contest;

/* Fetching a line's partner changes what a chase through every line misses. A sequential pass would
 * have fetched it anyway, and a pass over one line per page never uses it. */
static Contest contest_for(const FittedLevel *cache, const SoloPass *pass, double lines,
                           double most_rate) {
  const PolicyCurves *curves = curves_in_use(cache);
  bool paired = cache->pair_permille > 0 && chases_every_line(pass);
  return (Contest){.curve = paired ? &curves->paired : &curves->plain,
                   .pair_share = paired ? (double)cache->pair_permille / PERMILLE : 0,
                   .own_ratio = lines / shape_entries(cache->shape),
                   .most_rate = most_rate};
}

static double miss_rate_beside(const Contest *contest, double outside_ratio) {
  return fmin(miss_curve_at(contest->curve, contest->own_ratio + outside_ratio),
              contest->most_rate);
}

/* What the time between two visits to a line is made of, in turnovers of the last cache. */
typedef struct {
  double all_hits;   /* A pass with no miss in that cache. */
  double all_misses; /* What it would take besides, if every access missed. */
  double gap;        /* Before the timed pass. */
} Pace;

/* Between two visits to a line, the cache takes in the pass's other lines and the outside lines of
 * that time. A miss slows the pass, which lets more in, which brings more misses. So the rate is
 * followed through the laps of the experiment, a quarter of a pass at a time, from a warm start. */
static double miss_rate_in_traffic(const Contest *contest, Pace pace) {
  enum { QUARTERS = 4 };
  double rates[QUARTERS] = {0};
  double mean = 0; /* Over the last whole pass. */
  for (int lap = 1; lap <= WARM_UP_LAPS; lap++) {
    double gap = lap == WARM_UP_LAPS ? pace.gap : 0;
    for (int quarter = 0; quarter < QUARTERS; quarter++) {
      double outside_ratio = gap + pace.all_hits + mean * pace.all_misses;
      /* The paired curve counts the partners that misses fetch, and outside lines bring none. */
      outside_ratio /= 1 + mean * contest->pair_share;
      rates[quarter] = miss_rate_beside(contest, outside_ratio);
      mean = (rates[0] + rates[1] + rates[2] + rates[3]) / QUARTERS;
    }
  }
  return mean;
}

static Pace pace_of(const MemoryModel *model, const SoloSeries *series, const SoloPass *pass,
                    const Observation *observation, CostTerm miss_cost) {
  double hit_ns = observation->known;
  for (unsigned cost = 0; cost < MAX_COSTS; cost++)
    if (cost != miss_cost) hit_ns += observation->counts[cost] * series->earlier_costs.values[cost];
  double miss_ns = series->earlier_costs.values[miss_cost];
  return (Pace){.all_hits = pass->accesses * hit_ns / model->turnover_ns,
                .all_misses = pass->accesses * miss_ns / model->turnover_ns,
                .gap = pass->setup.gap_ns / model->turnover_ns};
}

/* The lines of a host's page table that one access reads. A stream waits for none. */
static double table_reads(const MemoryModel *model, const SoloPass *pass) {
  if (pass->setup.pattern != PARAM_CHASE) return 0;
  double counts[MAX_COSTS] = {0};
  count_tlb_misses(model, pass, counts);
  return counts[TLB2_MISS_COST] * model->host_table_lines;
}

/* With one line per page, those lines are as many as the data's, and fare alike. In a chase through
 * every line they are few. They miss the private caches as the data do, but stay in the last. */
void count_cache_misses(const MemoryModel *model, const SoloSeries *series, const SoloPass *pass,
                        Observation *observation) {
  double reads = 1 + table_reads(model, pass);
  bool one_line_per_page = pass->setup.pages > 0;
  double lines = one_line_per_page ? pass->accesses * reads : pass->accesses;
  double rate = 1;
  for (int i = 0; i < model->caches.count; i++) {
    const FittedLevel *cache = &model->caches.levels[i];
    Contest contest = contest_for(cache, pass, lines, rate);
    bool is_last = i == model->caches.count - 1;
    if (is_last && model->turnover_ns > 0 && rate > 0) {
      Pace pace = pace_of(model, series, pass, observation, cache->miss_cost);
      rate = miss_rate_in_traffic(&contest, pace);
    } else {
      rate = miss_rate_beside(&contest, 0);
    }
    observation->counts[cache->miss_cost] = is_last && !one_line_per_page ? rate : rate * reads;
  }
}
