/* /proc/stat. One snapshot is a total since boot. Two give a rate, and since every CPU is in some
 * state at every tick, their own ticks say how far apart they were.
 *
 *   cpu  300 0 200 2400 0 0 0 100
 *   ctxt 6000 */
#include "core/explain/commands.h"
#include "core/explain/tool.h"

enum { TICKS_PER_S = 100 };

/* The columns of a "cpu" line, in the kernel's order. */
typedef enum { USER, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, STEAL, STATES } CpuState;

typedef struct {
  double switches;
  double interrupts;
  double cpus;
  double ticks[STATES];
} Snapshot;

static void read_line(const Line *line, Snapshot *snapshot) {
  int total = line_find(line, WORDS("cpu"), 0);
  if (total >= 0 && read_digits(line_word(line, total + 1 + IDLE)) >= 0) {
    *snapshot = (Snapshot){0};
    for (int state = 0; state < STATES; state++)
      take(&snapshot->ticks[state], read_digits(line_word(line, total + 1 + state)));
  } else if (line->count > 1 + IDLE && read_digits(word_after(line, "cpu").text) >= 0) {
    snapshot->cpus++;
  }
  take(&snapshot->interrupts, read_digits(word_after(line, "intr ").text));
}

static double read_switches(const Line *line) {
  int label = line_find(line, WORDS("ctxt"), 0);
  return label >= 0 ? read_digits(line_word(line, label + 1)) : NAN;
}

static double total_ticks(const Snapshot *snapshot) {
  double total = 0;
  for (int state = 0; state < STATES; state++) total += snapshot->ticks[state];
  return total;
}

static double elapsed_s(const Snapshot *snapshot) {
  return ratio(total_ticks(snapshot), TICKS_PER_S * snapshot->cpus);
}

static void take_since_boot(const Snapshot *only, Evidence *evidence) {
  evidence->switches = only->switches;
  evidence->since_boot_per_s = ratio(only->switches, elapsed_s(only));
  evidence->limits |= LIMIT_SINCE_BOOT;
  add_basis(evidence, "one snapshot, counting from boot");
}

static void take_difference(const Snapshot *first, const Snapshot *last, Evidence *evidence) {
  evidence->switches = last->switches - first->switches;
  if (first->cpus != last->cpus || total_ticks(first) == 0) return;
  Snapshot change = {.cpus = last->cpus};
  for (int state = 0; state < STATES; state++)
    change.ticks[state] = fmax(last->ticks[state] - first->ticks[state], 0);
  const double *ticks = change.ticks;
  double total = total_ticks(&change);
  evidence->elapsed_s = elapsed_s(&change);
  evidence->user_share = ratio(ticks[USER] + ticks[NICE], total);
  evidence->system_share = ratio(ticks[SYSTEM] + ticks[IRQ] + ticks[SOFTIRQ], total);
  evidence->idle_share = ratio(ticks[IDLE], total);
  evidence->iowait_share = ratio(ticks[IOWAIT], total);
  evidence->steal_share = ratio(ticks[STEAL], total);
  if (first->interrupts > 0 && last->interrupts >= first->interrupts)
    evidence->interrupts_per_s = ratio(last->interrupts - first->interrupts, evidence->elapsed_s);
}

static bool read_report(const Report *report, Evidence *evidence, Error *error) {
  Snapshot first = {0};
  Snapshot last = {0};
  Snapshot next = {0};
  int count = 0;
  for (Line line = {.rest = report->text}; line_next(&line);) {
    read_line(&line, &next);
    next.switches = read_switches(&line);
    if (isnan(next.switches)) continue;
    if (count > 0 && next.switches < last.switches)
      return fail(error,
                  "line %d: ctxt goes down, so these snapshots are out of order or from "
                  "different boots. Run: " READ_STAT_TWICE,
                  span_line_number(line.span));
    if (count == 0) first = next;
    last = next;
    next = (Snapshot){0};
    count++;
  }
  if (count == 0) return false;

  evidence->scope = SCOPE_MACHINE;
  if (last.cpus > 0) evidence->cpus = last.cpus;
  if (count == 1) {
    take_since_boot(&last, evidence);
  } else {
    take_difference(&first, &last, evidence);
    add_basis(evidence, "the last of %d snapshots less the first", count);
  }
  return true;
}

static void cut(Span paste, Cuts *cuts) {
  for (Line line = {.rest = paste}; line_next(&line);) {
    Snapshot snapshot = {0};
    read_line(&line, &snapshot);
    if (total_ticks(&snapshot) > 0 || snapshot.cpus > 0 || read_switches(&line) >= 0) {
      cut_at(cuts, line.span);
      return;
    }
  }
}

const Tool proc_stat_tool = {.format = "proc-stat",
                             .name = "/proc/stat",
                             .marks = WORDS("ctxt ", "ctxt\t"),
                             .cut = cut,
                             .read = read_report};
