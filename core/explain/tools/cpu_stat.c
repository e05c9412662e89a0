/* A cgroup's cpu.stat, in either version. One snapshot counts from the cgroup's start, and two
 * give what happened between them.
 *
 *   nr_periods 40
 *   nr_throttled 10
 *   throttled_usec 220000 */
#include "core/explain/tool.h"
#include <string.h>

#define FILE_NAME "cpu.stat"
#define PERIODS "nr_periods"
#define THROTTLED "nr_throttled"

typedef struct {
  char text[LINE_MAX_BYTES];
} Name;

typedef struct {
  Span line;
  Name name; /* The path, or else the heading, that was last seen above it. */
  double periods;
  double throttled;
  double throttled_time; /* Nanoseconds in version 1, and microseconds in version 2. */
  bool is_version_2;
} Snapshot;

/* The words that say which file a line means: its path, and the host and folder in a prompt. Two
 * containers have the same path, and differ only in the command that enters them. */
static Name name_of_file(const Line *line) {
  Name name = {{0}};
  bool enters_container = line_has(line, " exec ");
  for (int i = 0; i < line->count; i++) {
    const char *word = line->words[i];
    const char *file = strstr(word, FILE_NAME);
    size_t length = file ? (size_t)(file - word) + strlen(FILE_NAME) : strlen(word);
    if (!file && !enters_container && !strpbrk(word, "@/")) continue;
    memcpy(name.text + strlen(name.text), word, length);
    if (file) break;
  }
  return name;
}

static bool names_a_group(const Line *line) {
  return span_has_any(line->span, WORDS("container", "pod", "group", "service", "slice", "node"));
}

/* Reads on to the end of the next snapshot. */
static bool next_snapshot(Line *line, Snapshot *snapshot) {
  *snapshot = (Snapshot){.periods = NAN, .throttled = NAN, .throttled_time = NAN};
  while (isnan(snapshot->throttled) && line_next(line)) {
    if (line_has(line, FILE_NAME))
      snapshot->name = name_of_file(line);
    else if (names_a_group(line))
      memcpy(snapshot->name.text, line->text, sizeof line->text);
    if (line_has(line, PERIODS)) snapshot->line = line->span;
    take(&snapshot->periods, read_digits(word_after(line, PERIODS).text));
    if (snapshot->periods >= 0)
      take(&snapshot->throttled, read_digits(word_after(line, THROTTLED).text));
  }
  Line below = {.rest = line->rest};
  if (line_next(&below)) {
    snapshot->is_version_2 = line_has(&below, "throttled_usec");
    const char *label = snapshot->is_version_2 ? "throttled_usec" : "throttled_time";
    snapshot->throttled_time = read_digits(word_after(&below, label).text);
  }
  return snapshot->throttled >= 0;
}

static bool are_named_apart(const Name *a, const Name *b) {
  return *a->text && *b->text && strcmp(a->text, b->text) != 0;
}

/* The file does not say whose it is. A snapshot is taken for a later one of the same cgroup only if
 * nothing names it differently, and its counters could have grown from the earlier one's. */
static bool could_follow(const Snapshot *earlier, const Snapshot *later) {
  if (are_named_apart(&earlier->name, &later->name)) return false;
  if (earlier->is_version_2 != later->is_version_2) return false;
  if (later->throttled_time < earlier->throttled_time) return false;
  double throttled = later->throttled - earlier->throttled;
  return throttled >= 0 && throttled <= later->periods - earlier->periods;
}

static void cut(Span paste, Cuts *cuts) {
  Line line = {.rest = paste};
  Snapshot earlier = {0};
  Snapshot later;
  while (next_snapshot(&line, &later)) {
    if (span_is_empty(earlier.line) || !could_follow(&earlier, &later)) cut_at(cuts, later.line);
    earlier = later;
  }
}

static bool read_report(const Report *report, Evidence *evidence, Error *error) {
  (void)error;
  Line line = {.rest = report->text};
  Snapshot first;
  if (!next_snapshot(&line, &first) || first.throttled > first.periods) return false;
  double periods = first.periods;
  double throttled = first.throttled;
  int count = 1;
  for (Snapshot later; next_snapshot(&line, &later); count++) {
    periods = later.periods - first.periods;
    throttled = later.throttled - first.throttled;
  }
  evidence->scope = SCOPE_MACHINE;
  evidence->throttled_share = periods > 0 ? throttled / periods : 0;
  if (count == 1)
    add_basis(evidence, "since the cgroup began");
  else
    add_basis(evidence, "the last of %d snapshots less the first, taken as one cgroup's", count);
  return true;
}

const Tool cpu_stat_tool = {.format = "cpu-stat",
                            .name = "a cgroup's cpu.stat",
                            .marks = WORDS(THROTTLED),
                            .cut = cut,
                            .read = read_report};
