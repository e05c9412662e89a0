#include "core/hardware/fast/memory_run.h"

#include "core/hardware/fast/simd_cache.h"
#include <string.h>

_Static_assert(PHYSICAL_LINE_BITS + REQUEST_FLAG_BITS <= 64, "a line must fit in a request");

enum { CHUNK = 16, BATCH = 1024, LOOKAHEAD = 8, ACCESSES_PER_PLACING = 2 };

/* A part of a run in which either every access is prefetched, or none is. */
typedef struct {
  Runner *runner;
  AccessRun run;
  bool prefetched;
} Part;

HOT CoreMemory *core_of(const Runner *runner) {
  return &runner->memory->cores[runner->context.core];
}

HOT int offset_bits_of(const Runner *runner) { return runner->memory->page_map.offset_bits; }

HOT uint64_t virtual_line_of(const Runner *runner, uint64_t line) {
  return ((uint64_t)runner->plan.first_page << offset_bits_of(runner)) + line;
}

HOT LineRequest request_of(const Runner *runner, uint64_t line) {
  SpaceId space = runner->context.space;
  uint64_t physical = memory_physical_line(runner->memory, space, virtual_line_of(runner, line));
  return request_for(physical, runner->plan.write ? REQUEST_WRITE : REQUEST_READ);
}

/* Placing a page takes a hash, so pages that will come up several times are placed beforehand. Each
 * gets the difference between a virtual line's request and the physical line's. */
static void place_pages(Runner *runner) {
  uint32_t pages = runner->plan.region_pages;
  runner->placed = !runner->memory->machine->sample_shift && pages <= MAX_PLACED_PAGES &&
                   pages <= runner->plan.expected / ACCESSES_PER_PLACING;
  if (!runner->placed) return;
  for (uint64_t page = 0; page < pages; page++) {
    uint64_t line = page << offset_bits_of(runner);
    runner->moves[page] = request_of(runner, line) - request_for(line, REQUEST_READ);
  }
}

void runner_begin(Runner *runner, Memory *memory, const Context *context, const RunPlan *plan) {
  runner->memory = memory;
  runner->context = *context;
  runner->plan = *plan;
  runner->tlb_time = 0;
  runner->cache_time = 0;

  Region region = {
      .tag = context->tag,
      .space = context->space,
      .first_page = plan->first_page,
      .pages = plan->region_pages,
  };
  uint64_t translations =
      plan->sequential ? plan->expected >> offset_bits_of(runner) : plan->expected;
  tlb_runner_begin(&runner->tlb, &core_of(runner)->tlb, region, translations);

  bool may_flood = plan->distinct && !plan->write;
  flood_begin(&runner->flood, &core_of(runner)->hierarchy, may_flood ? plan->expected : 0);
  place_pages(runner);
}

void runner_end(Runner *runner) {
  tlb_runner_end(&runner->tlb);
  flood_end(&runner->flood);
}

/* Lists the pages that the TLB must be asked for, and returns how many. Asking for the same page
 * again changes nothing but the count of hits. */
HOT size_t list_pages(const Part *part, uint32_t *restrict pages) {
  const uint32_t *restrict lines = part->run.lines;
  int offset_bits = offset_bits_of(part->runner);
  size_t count = part->run.count;
  if (part->run.tlb_pages) {
    memcpy(pages, part->run.tlb_pages, count * sizeof *pages);
    return count;
  }
  if (part->runner->plan.sequential) {
    uint32_t first = lines[0] >> offset_bits;
    size_t distinct = (lines[count - 1] >> offset_bits) - first + 1;
    for (size_t i = 0; i < distinct; i++) pages[i] = first + (uint32_t)i;
    return distinct;
  }
  size_t in_whole_chunks = count / CHUNK * CHUNK; /* A loop over these becomes SIMD. */
  for (size_t i = 0; i < in_whole_chunks; i++) pages[i] = lines[i] >> offset_bits;
  for (size_t i = in_whole_chunks; i < count; i++) pages[i] = lines[i] >> offset_bits;
  return count;
}

/* Whatever reaches a level of the TLB and does not miss there was served there. */
HOT void translate(const Part *part) {
  Runner *runner = part->runner;
  const Machine *machine = runner->memory->machine;
  CoreMemory *core = core_of(runner);
  uint32_t pages[RUN_MAX];
  PageRun run = {.pages = pages, .count = list_pages(part, pages)};
  uint64_t misses[MAX_TLB_LEVELS + 1] = {0};
  tlb_runner_run(&runner->tlb, run, misses);
  core->tlb.caches[L1].hits += part->run.count - run.count;
  core->walks += misses[machine->tlb_levels - 1];

  uint64_t arriving = part->run.count;
  for (int level = 0; level <= machine->tlb_levels; level++) {
    Time each = cost_of_translation(machine, level, part->prefetched);
    if (part->run.weighed) each = sampling_weigh(machine, each);
    runner->tlb_time += (Time)(arriving - misses[level]) * each;
    arriving = misses[level];
  }
}

/* Tells the snoop filter of these lines' pages, and returns the other cores that may hold any. With
 * one core the filter has one entry, so one visit does for all. */
HOT CoreSet visit_pages(const Runner *runner, const uint32_t *lines, size_t count) {
  SnoopFilter filter = runner->memory->snoop_filter;
  Context context = runner->context;
  VirtualPage first_page = runner->plan.first_page;
  int offset_bits = offset_bits_of(runner);
  if (runner->memory->core_count == 1) count = 1;
  CoreSet others = 0;
  for (size_t i = 0; i < count; i++) {
    VirtualPage page = first_page + (lines[i] >> offset_bits);
    others |= snoop_filter_visit(&filter, context.core, context.space, page);
  }
  return others;
}

static bool holds_any(const Cache *cache, const LineRequest *requests, size_t count) {
  SimdCache simd = simd_open(cache);
  size_t slot;
  for (size_t i = 0; i < count; i++)
    if (simd_find(&simd, request_line(requests[i]), &slot)) return true;
  return false;
}

/* Other cores gain no lines during a run, so if they hold none of these, no snoop can find one. */
static bool is_held_elsewhere(const Memory *memory, CoreSet others, const LineRequest *requests,
                              size_t count) {
  for (; others; others &= others - 1) {
    const Hierarchy *hierarchy = &memory->cores[__builtin_ctzll(others)].hierarchy;
    for (int level = 0; level < memory->machine->private_levels; level++)
      if (holds_any(hierarchy->caches[level], requests, count)) return true;
  }
  return false;
}

/* Within a page, consecutive virtual lines are consecutive physical ones, unless sampled. */
HOT void place_each(const Part *part, const uint32_t *lines, size_t count,
                    LineRequest *restrict requests) {
  const Runner *runner = part->runner;
  bool consecutive = part->prefetched && !runner->memory->machine->sample_shift;
  for (size_t i = 0; i < count; i++) {
    if (consecutive && i > 0 && low_bits(lines[i], offset_bits_of(runner)) != 0)
      requests[i] = requests[i - 1] + request_for(1, REQUEST_READ);
    else
      requests[i] = request_of(runner, lines[i]);
  }
}

HOT void list_requests(const Part *part, const uint32_t *lines, size_t count,
                       LineRequest *restrict requests) {
  const Runner *runner = part->runner;
  if (!runner->placed) {
    place_each(part, lines, count, requests);
    return;
  }
  int offset_bits = offset_bits_of(runner);
  UNROLLED for (size_t i = 0; i < count; i++) {
    uint64_t line = lines[i];
    requests[i] = request_for(line, REQUEST_READ) + runner->moves[line >> offset_bits];
  }
}

/* Likewise, whatever reaches a level of cache and fetches nothing was served there. */
HOT void fetch_by_level(const Part *part, const LineRequest *requests, size_t count) {
  Runner *runner = part->runner;
  const Machine *machine = runner->memory->machine;
  uint64_t fetches[MAX_LEVELS + 1] = {0};
  flood_run(&runner->flood, requests, count, fetches);

  uint64_t arriving = count;
  for (int level = 0; level <= machine->levels; level++) {
    LineSource source = {.level = level};
    Time each = cost_of_line(machine, source, part->prefetched, runner->plan.write);
    runner->cache_time += (Time)(arriving - fetches[level]) * each;
    arriving = fetches[level];
  }
}

/* Snooping and pair prefetching depend on how each access fared, so they take the plain path. */
static void fetch_singly(const Part *part, const uint32_t *lines, const LineRequest *requests,
                         size_t count) {
  Runner *runner = part->runner;
  Memory *memory = runner->memory;
  Context context = runner->context;
  bool write = runner->plan.write;
  const Hierarchy *hierarchy = &core_of(runner)->hierarchy;
  SimdCache last_level = simd_open(hierarchy->caches[hierarchy->levels - 1]);
  flood_end(&runner->flood);
  for (size_t i = 0; i < count; i++) {
    if (i + LOOKAHEAD < count) simd_prefetch(&last_level, request_line(requests[i + LOOKAHEAD]));
    uint64_t line = virtual_line_of(runner, lines[i]);
    LineSource source =
        memory_fetch(memory, context.core, context.space, line, part->prefetched, write);
    runner->cache_time += cost_of_line(memory->machine, source, part->prefetched, write);
  }
}

HOT void fetch(const Part *part) {
  bool pairs = part->runner->memory->machine->pair_prefetch && !part->prefetched;
  for (size_t done = 0; done < part->run.count; done += BATCH) {
    const uint32_t *lines = part->run.lines + done;
    size_t count = MIN(BATCH, part->run.count - done);
    LineRequest requests[BATCH];
    list_requests(part, lines, count, requests);
    CoreSet others = visit_pages(part->runner, lines, count);
    if (pairs || is_held_elsewhere(part->runner->memory, others, requests, count))
      fetch_singly(part, lines, requests, count);
    else
      fetch_by_level(part, requests, count);
  }
}

/* How many lines, from the first, are prefetched just if the first is. */
HOT size_t count_alike(const uint32_t *lines, size_t count, bool prefetched) {
  enum { STRIDE = 4 * CHUNK };
  size_t alike = 1;
  for (; alike + STRIDE <= count; alike += STRIDE) {
    const uint32_t *before = &lines[alike - 1];
    uint32_t consecutive = 0;
    for (size_t i = 0; i < STRIDE; i++) consecutive += before[i + 1] == before[i] + 1 ? 1 : 0;
    if (consecutive != (prefetched ? STRIDE : 0)) break;
  }
  while (alike < count && (lines[alike] == lines[alike - 1] + 1) == prefetched) alike++;
  return alike;
}

/* `part` arrives as the whole run. Where prefetching hides none of a TLB miss, the TLB can take it
 * as it is. */
HOT void serve_each_part(Part *part) {
  CoreMemory *core = core_of(part->runner);
  AccessRun *run = &part->run;
  core->accesses += run->count;
  bool translate_by_part = part->runner->memory->machine->stream_walk_permille != PERMILLE;
  if (!translate_by_part) translate(part);
  for (size_t left = run->count; left > 0; left -= run->count) {
    part->prefetched = virtual_line_of(part->runner, run->lines[0]) == core->next_line;
    run->count = count_alike(run->lines, left, part->prefetched);
    core->next_line = virtual_line_of(part->runner, run->lines[run->count - 1]) + 1;
    if (translate_by_part) translate(part);
    fetch(part);
    run->lines += run->count;
    if (run->tlb_pages) run->tlb_pages += run->count;
  }
}

TUNED(serve_parts, serve_each_part, Part *)

void runner_run(Runner *runner, const AccessRun *run) {
  serve_parts(&(Part){.runner = runner, .run = *run});
}
