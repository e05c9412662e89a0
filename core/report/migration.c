/* The cost of moving to another core: the move itself, and then fetching the working set, which is
 * still in the old core's caches. */
#include "core/report/charts.h"

#include "core/report/curve.h"
#include <math.h>
#include <stdio.h>

/* The working sets that were measured. The sentence speaks of the typical one. */
typedef struct {
  int least, most, typical;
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

/* Two things to judge the passes by: the same reads with no move, and the move with no pass. */
static void plot_baselines(Plot *plot, Setup reads, Sizes sizes, double move_ns) {
  Curve in_place = {.setup = setup_alone(reads),
                    .along = ALONG_BYTES,
                    .from = sizes.least,
                    .to = sizes.most,
                    .label = "Reads, staying put",
                    .color = COLOR_INK};
  plot_curve(plot, in_place);
  if (isnan(move_ns)) return;
  Series move = {"The move itself", COLOR_C, STYLE_JOINED};
  plot_dot(plot, move, sizes.least, move_ns);
  plot_dot(plot, move, sizes.most, move_ns);
  plot_legend(plot, move);
}

static void plot_after_move(Plot *plot, const char *label, Color color, Setup setup) {
  plot_curve(plot, (Curve){.setup = setup, .along = ALONG_BYTES, .label = label, .color = color});
}

static void plot_pattern(const Source *source, cJSON *variants, SetupPattern pattern) {
  char title[48];
  snprintf(title, sizeof title, "Migration: %s passes", pattern_title(pattern));
  Plot plot = plot_begin(source, title, (Axis){"Working set", AXIS_BYTES, .log = true},
                         (Axis){"Time for a pass", AXIS_NS, .log = true});
  Sizes sizes = measured_sizes(source);
  Setup reads = {.experiment = EXPERIMENT_MIGRATE,
                 .bytes = sizes.typical,
                 .pattern = pattern,
                 .access = PARAM_READ};
  Setup writes = reads;
  writes.access = PARAM_WRITE;
  plot_after_move(&plot, "Reads after a move", COLOR_A, reads);
  plot_after_move(&plot, "Writes after a move", COLOR_B, writes);
  if (plot.shown > 0) {
    double move_ns = results_median_ns(source->results, (Setup){.experiment = EXPERIMENT_MOVE});
    plot_baselines(&plot, reads, sizes, move_ns);
    tell(&plot.sentence, source->results, move_ns, reads, writes);
  }
  plot_mark_caches(&plot);
  plot_end(&plot, variants, pattern_title(pattern));
}

void chart_migration(const Source *source, cJSON *variants) {
  plot_pattern(source, variants, PARAM_CHASE);
  plot_pattern(source, variants, PARAM_SEQUENTIAL);
}
