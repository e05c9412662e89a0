/* switchlab replay: streams a memory trace through caches, and prints each level's counts. */
#include "cli/command.h"

#include "core/replay/replay.h"
#include <errno.h>
#include <string.h>

extern const Command replay_command;

static bool stream(const char *path, TraceReader *reader, Error *error) {
  FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
  if (!file) return fail(error, "%s", strerror(errno));
  char piece[64 * KIB];
  bool ok = true;
  while (ok && !feof(file)) {
    size_t length = fread(piece, 1, sizeof piece, file);
    ok = ferror(file) ? fail(error, "%s", strerror(errno))
                      : trace_feed(reader, piece, length, error);
  }
  if (file != stdin) fclose(file);
  return ok && trace_finish(reader, error);
}

static const char *format_name(const TraceReader *reader) {
  return reader->format == TRACE_LACKEY ? "lackey" : "din";
}

static double size_bytes(const Hierarchy *hierarchy, int level) {
  CacheShape shape = hierarchy->caches[level]->shape;
  return (double)((uint64_t)shape.sets * shape.ways << hierarchy->line_shift[level]);
}

static void print_table(const TraceReader *reader, const Hierarchy *hierarchy) {
  printf("Loads: %s   Stores: %s   Format: %s\n\n", format_number((double)reader->loads).text,
         format_number((double)reader->stores).text, format_name(reader));
  const char *row = "%-5s %9s %5s %7s %6s %14s %14s %14s %9s\n";
  printf(row, "Level", "Size", "Ways", "Line", "Policy", "Hits", "Misses", "Evictions",
         "Miss rate");
  for (int level = 0; level < hierarchy->levels; level++) {
    const Cache *cache = hierarchy->caches[level];
    double hits = (double)cache->hits, misses = (double)cache->misses;
    printf(row, (char[]){'L', (char)('1' + level), '\0'},
           format_bytes(size_bytes(hierarchy, level)).text, format_number(cache->shape.ways).text,
           format_bytes(1 << hierarchy->line_shift[level]).text, policy_names[cache->shape.policy],
           format_number(hits).text, format_number(misses).text,
           format_number((double)cache->evictions).text,
           hits + misses > 0 ? format_percent(misses / (hits + misses)).text : "-");
  }
}

static void print_as_json(const TraceReader *reader, const Hierarchy *hierarchy) {
  cJSON *root = cJSON_CreateObject();
  cJSON_AddStringToObject(root, "format", format_name(reader));
  cJSON_AddNumberToObject(root, "loads", (double)reader->loads);
  cJSON_AddNumberToObject(root, "stores", (double)reader->stores);
  cJSON *levels = cJSON_AddArrayToObject(root, "levels");
  for (int level = 0; level < hierarchy->levels; level++) {
    const Cache *cache = hierarchy->caches[level];
    cJSON *item = json_append_object(levels);
    cJSON_AddNumberToObject(item, "size_bytes", size_bytes(hierarchy, level));
    cJSON_AddNumberToObject(item, "ways", cache->shape.ways);
    cJSON_AddNumberToObject(item, "line_bytes", 1 << hierarchy->line_shift[level]);
    cJSON_AddStringToObject(item, "policy", policy_names[cache->shape.policy]);
    cJSON_AddNumberToObject(item, "hits", (double)cache->hits);
    cJSON_AddNumberToObject(item, "misses", (double)cache->misses);
    cJSON_AddNumberToObject(item, "evictions", (double)cache->evictions);
  }
  print_json(root);
  cJSON_Delete(root);
}

typedef struct {
  const char *path, *caches[MAX_LEVELS];
  int levels;
  uint64_t seed;
  bool json;
} Options;

static bool read_seed(const char *text, uint64_t *seed) {
  size_t digits = strspn(text, "0123456789");
  *seed = strtoull(text, NULL, 10);
  return digits > 0 && digits <= 18 && !text[digits];
}

static int read_options(int argc, char **argv, Options *options) {
  static const struct option known[] = {{"cache", required_argument, NULL, 'c'},
                                        {"seed", required_argument, NULL, 's'},
                                        {"json", no_argument, NULL, 'j'},
                                        {0}};
  for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) switch (option) {
    case 'c':
      if (options->levels == MAX_LEVELS)
        return report_usage(&replay_command, "the limit is %d levels of cache", MAX_LEVELS);
      options->caches[options->levels++] = optarg;
      break;
    case 's':
      if (!read_seed(optarg, &options->seed))
        return report_usage(&replay_command, "--seed takes a whole number of up to 18 digits");
      break;
    case 'j': options->json = true; break;
    default: return report_usage(&replay_command, NULL);
    }
  if (argc - optind != 1)
    return report_usage(&replay_command, "name one trace, or - for standard input");
  if (!options->levels)
    return report_usage(&replay_command, "describe at least one cache, such as --cache 32K:8:64");
  options->path = argv[optind];
  return 0;
}

static int replay_trace(const Options *options, Replay *replay) {
  Error error;
  for (int level = 0; level < options->levels; level++)
    if (!replay_add_cache(replay, options->caches[level], &error))
      return report_usage(&replay_command, "--cache %s: %s", options->caches[level], error.message);
  TraceReader reader = {.sink = replay_accesses, .context = replay};
  if (!stream(options->path, &reader, &error))
    return report_failure("%s: %s", options->path, error.message);
  (options->json ? print_as_json : print_table)(&reader, &replay->hierarchy);
  return 0;
}

static int run(int argc, char **argv) {
  Options options = {.path = "-", .seed = 1};
  int status = read_options(argc, argv, &options);
  if (status) return status;
  Replay replay = {.seed = options.seed};
  status = replay_trace(&options, &replay);
  arena_free(&replay.arena);
  return status;
}

const Command replay_command = {
    .name = "replay",
    .arguments = "TRACE --cache SIZE:WAYS:LINE[:POLICY]... [--seed N] [--json]",
    .summary = "Run a real memory trace through the simulator's caches",
    .help =
        "  TRACE     Valgrind lackey's output or Dinero's extended din; - is standard input\n"
        "  --cache   one for each level, from the first: --cache 32K:8:64 --cache 1M:8:64:fifo\n"
        "            POLICY is lru (the default), fifo, plru or random\n"
        "  --seed    for the random policy (default 1)\n"
        "  --json    print the counts as JSON\n\n"
        "To record a trace:\n"
        "  valgrind --tool=lackey --trace-mem=yes --log-file=trace.txt PROGRAM\n",
    .run = run,
};
