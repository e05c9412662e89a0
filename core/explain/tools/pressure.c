/* Pressure stall information, from /proc/pressure or a cgroup: the share of the last ten seconds in
 * which some task was held up for want of a CPU, of memory or of I/O.
 *
 *   some avg10=72.10 avg60=55.00 avg300=20.30 total=51000000
 *   full avg10=0.00 avg60=0.00 avg300=0.00 total=0 */
#include "core/explain/commands.h"
#include "core/explain/tool.h"

#define SOME "some avg10"

typedef enum { RESOURCE_UNKNOWN, RESOURCE_CPU, RESOURCE_MEMORY, RESOURCE_IO } Resource;

/* The one resource whose file the text names, if there is just one. */
static Resource resource_named(Span text) {
  bool cpu = span_has_any(text, WORDS("pressure/cpu", "cpu.pressure", "cpu:some"));
  bool memory = span_has_any(text, WORDS("pressure/memory", "memory.pressure", "memory:some"));
  bool io = span_has_any(text, WORDS("pressure/io", "io.pressure", "io:some"));
  if (cpu && !memory && !io) return RESOURCE_CPU;
  if (memory && !cpu && !io) return RESOURCE_MEMORY;
  if (io && !cpu && !memory) return RESOURCE_IO;
  return RESOURCE_UNKNOWN;
}

/* The three files look alike. But a whole machine cannot be stalled for want of a CPU, so that
 * file alone has a "full" total of zero under a "some" total that is not. */
static bool looks_like_cpu(const Line *some) {
  Line full = {.rest = some->rest};
  if (!line_next(&full) || !line_has(&full, "full avg10")) return false;
  return read_digits(word_after(some, "total").text) > 0 &&
         read_digits(word_after(&full, "total").text) == 0;
}

static Resource resource_of(const Line *some) {
  Span above = {.paste = some->span.paste, .end = some->span.start};
  span_take_last_line(&above);
  Resource resource = resource_named(some->span);
  if (resource == RESOURCE_UNKNOWN) resource = resource_named(span_take_last_line(&above));
  if (resource == RESOURCE_UNKNOWN && looks_like_cpu(some)) resource = RESOURCE_CPU;
  return resource;
}

static void cut(Span paste, Cuts *cuts) {
  unsigned seen = 0;
  for (Line line = {.rest = paste}; line_next(&line);) {
    if (!line_has(&line, SOME)) continue;
    Resource resource = resource_of(&line);
    unsigned bit = 1U << resource;
    if (!seen || (resource != RESOURCE_UNKNOWN && (seen & bit))) {
      cut_at(cuts, line.span);
      seen = 0;
    }
    seen |= bit;
  }
}

static bool read_report(const Report *report, Evidence *evidence, Error *error) {
  int unnamed = 0;
  for (Line line = {.rest = report->text}; line_next(&line);) {
    double share = read_abbreviated(word_after(&line, SOME).text, 1) / 100;
    if (!(share <= 1)) continue;
    switch (resource_of(&line)) {
    case RESOURCE_CPU: evidence->cpu_pressure = share; break;
    case RESOURCE_MEMORY: evidence->memory_pressure = share; break;
    case RESOURCE_IO: evidence->io_pressure = share; break;
    case RESOURCE_UNKNOWN: unnamed++; break;
    }
  }
  if (isnan(evidence->cpu_pressure) && isnan(evidence->memory_pressure) &&
      isnan(evidence->io_pressure))
    return fail(error, "this is pressure stall information, and nothing says whether it is of the "
                       "CPUs, memory or I/O. Keep the file names: " READ_PRESSURE);
  evidence->scope = SCOPE_MACHINE;
  add_basis(evidence, "the last ten seconds");
  if (unnamed) add_basis(evidence, ", leaving out %d unnamed file%s", unnamed, plural(unnamed));
  return true;
}

const Tool pressure_tool = {.format = "pressure",
                            .name = "pressure stall information",
                            .marks = WORDS(SOME),
                            .cut = cut,
                            .read = read_report};
