/* The cost of moving to another core: the move itself, and then fetching the working set, which is
 * still in the old core's caches. */
#include "core/report/charts.h"

#include "core/report/curve.h"
#include <math.h>
#include <stdio.h>

/* The working sets that were measured. The sentence speaks of the typical one. */
typedef struct {
  int least;
  int most;
  int typical;
} Sizes;

static Sizes measured_sizes(const Source *source) {
  enum { MOST_TYPICAL_BYTES = 256 * KIB };
  int least = next_coordinate(source, EXPERIMENT_MIGRATE, ALONG_BYTES, 0);
  Sizes sizes = {.least = least, .most = least, .typical = least};
  for (size_t i = 0; i < source->count; i++) {
    Setup setup = point_setup(&source->points[i]);
    if (setup.experiment != EXPERIMENT_MIGRATE) continue;
    sizes.most = MAX(sizes.most, setup.bytes);
    if (setup.bytes <= MOST_TYPICAL_BYTES) sizes.typical = MAX(sizes.typical, setup.bytes);
  }
  return sizes;
}

/* How much longer a pass takes after a move than it does in place. NAN if either is unmeasured. */
static double refill_ns(const Results *results, Setup after_move) {
  double in_place_ns = results_median_ns(results, setup_alone(after_move));
  return results_median_ns(results, after_move) - in_place_ns;
}

static void tell_refill(Text *sentence, double extra_ns, const char *if_it) {
  text_add(sentence, " %s %s than usual if it %s", format_time(fabs(extra_ns)).text,
           extra_ns < 0 ? "less" : "more", if_it);
}

static void tell(Text *sentence, const Results *results, double move_ns, Setup reads,
                 Setup writes) {
  if (isnan(move_ns))
    text_add(sentence, "After a move");
  else
    text_add(sentence, "The move itself takes %s; after it", format_time(move_ns).text);
  text_add(sentence, ", a pass over %s takes", format_bytes(reads.bytes).text);

  double reads_ns = refill_ns(results, reads);
  double writes_ns = refill_ns(results, writes);
  bool has_reads = !isnan(reads_ns);
  bool has_writes = !isnan(writes_ns);
  if (has_reads) tell_refill(sentence, reads_ns, "only reads");
  if (has_reads && has_writes) text_add(sentence, ", and");
  if (has_writes) tell_refill(sentence, writes_ns, "writes");
  if (!has_reads && !has_writes)
    text_add(sentence, " the time shown; the file has no pass alone to set it against");
  text_add(sentence, ".");
}

static void plot_staying_put(Plot *plot, Sizes sizes) {
  Series staying_put = {"Staying put", COLOR_INK, STYLE_DASHED};
  plot_dot(plot, staying_put, sizes.least, 1);
  plot_dot(plot, staying_put, sizes.most, 1);
  plot_legend(plot, staying_put);
}

static bool has_passes_alone(const Source *source) {
  for (size_t i = 0; i < source->count; i++) {
    Setup setup = point_setup(&source->points[i]);
    if (setup.experiment == EXPERIMENT_MIGRATE && source_find(source, setup_alone(setup)))
      return true;
  }
  return false;
}

/* The passes' own times span four decades, in which a doubling is hard to see. So each is divided
 * by the same pass with no move. A file that has none of those gets the time per line. */
static void plot_pattern(const Source *source, cJSON *variants, SetupPattern pattern) {
  bool relative = has_passes_alone(source);
  Axis slowdown = {"Pass after a move ÷ staying put", AXIS_RATIO, .log = true};
  Axis time = {"Time per line after a move", AXIS_NS, .log = true};
  char title[48];
  snprintf(title, sizeof title, "Migration: %s passes", pattern_title(pattern));
  Plot plot = plot_begin(source, title, (Axis){"Working set", AXIS_BYTES, .log = true},
                         relative ? slowdown : time);

  Sizes sizes = measured_sizes(source);
  Curve reads = {.setup = {.experiment = EXPERIMENT_MIGRATE,
                           .bytes = sizes.typical,
                           .pattern = pattern,
                           .access = PARAM_READ},
                 .along = ALONG_BYTES,
                 .label = "Reads after a move",
                 .color = COLOR_A,
                 .scale = relative ? AGAINST_ALONE : PER_ACCESS};
  Curve writes = reads;
  writes.setup.access = PARAM_WRITE;
  writes.label = "Writes after a move";
  writes.color = COLOR_B;
  plot_curve(&plot, reads);
  plot_curve(&plot, writes);

  if (plot.shown > 0) {
    if (relative) plot_staying_put(&plot, sizes);
    double move_ns = results_median_ns(source->results, (Setup){.experiment = EXPERIMENT_MOVE});
    tell(&plot.sentence, source->results, move_ns, reads.setup, writes.setup);
  }
  plot_mark_caches(&plot);
  plot_end(&plot, variants, pattern_title(pattern));
}

void chart_migration(const Source *source, cJSON *variants) {
  plot_pattern(source, variants, PARAM_CHASE);
  plot_pattern(source, variants, PARAM_SEQUENTIAL);
}
