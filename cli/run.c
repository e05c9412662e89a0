/* switchlab run: a scene, or a scenario file, in the terminal. */
#include "cli/command.h"
#include "cli/scene_file.h"
#include "core/describe/describe.h"
#include "core/formats/trace_events.h"
#include "core/scene/frame.h"
#include "core/scene/knobs.h"
#include "core/sim/recording.h"
#include "core/util/data.h"
#include <errno.h>
#include <inttypes.h>
#include <string.h>

extern const Command run_command;

enum { MAX_PRINTED_STEPS = 100000 };

typedef struct {
  cJSON *settings;
  const char *grain;
  bool steps, json, trace, source, knobs;
} Options;

static int list_scenes(void) {
  report_usage(&run_command, "name a scene or a scenario file");
  cJSON *names = data_names("scenes/"), *name;
  cJSON_ArrayForEach (name, names) {
    cJSON *scene = data_load("scenes/", name->valuestring);
    fprintf(stderr, "  %-17s %s\n", name->valuestring, json_text(scene, "title", ""));
    cJSON_Delete(scene);
  }
  cJSON_Delete(names);
  return EXIT_USAGE;
}

/* `machine=FILE` is read here, since the core opens no files. */
static bool load_machine(cJSON *settings, Error *error) {
  const char *path = json_text(settings, "machine", "");
  if (strchr(path, '{') || !strpbrk(path, "./")) return true;
  Text text;
  if (!read_file(path, &text, error)) return fail_in(error, "machine: %s", path);
  cJSON *machine = json_parse(text.data, text.length, error);
  free(text.data);
  if (!machine) return fail_in(error, "machine: %s", path);
  json_set(settings, "machine", machine);
  return true;
}

static bool print_steps(Scene *scene, const char *grain_name, cJSON *list, Error *error) {
  int grain;
  if (!scene_find_grain(scene, grain_name, &grain, error)) return false;
  if (scene_steps(scene, grain) > MAX_PRINTED_STEPS)
    return fail(error, "there are %s steps, and the limit for printing is %s: try --trace",
                format_number((double)scene_steps(scene, grain)).text,
                format_number(MAX_PRINTED_STEPS).text);
  for (uint64_t step = 0; step <= scene_steps(scene, grain); step++) {
    Text caption = {0};
    bool ok = scene_caption(scene, (Position){grain, step}, &caption, error);
    char *text = text_take(&caption);
    if (ok && list) cJSON_AddItemToArray(list, cJSON_CreateString(text));
    if (ok && !list) print_safely(stdout, "%4" PRIu64 "  %s\n", step, text);
    free(text);
    if (!ok) return false;
  }
  return true;
}

static double number(const cJSON *state, const char *path) {
  return cJSON_GetNumberValue(scope_find(&(Scope){state}, path));
}

static void print_state(const cJSON *state) {
  const char *label = json_text(state, "label", "");
  double elapsed = number(state, "elapsed_ns"), cores = number(state, "cores");
  print_safely(stdout, "\n%s%s%s on %g core%s. Switches: %s", label, *label ? ": " : "",
               format_time(elapsed).text, cores, cores == 1 ? "" : "s",
               format_number(number(state, "totals.switches")).text);
  if (number(state, "totals.accesses") > 0)
    printf(". TLB misses: %s. TLB flushes: %s",
           format_number(number(state, "totals.tlb_misses")).text,
           format_number(number(state, "totals.tlb_flushes")).text);
  puts(".");
  const cJSON *cause;
  cJSON_ArrayForEach (cause, cJSON_GetObjectItem(state, "ledger_ns")) {
    Label time = format_time(cause->valuedouble);
    if (cause->valuedouble > 0)
      printf("  %-14s %*s %7s\n", cause->string, strstr(time.text, "µ") ? 11 : 10, time.text,
             format_percent(cause->valuedouble / elapsed / cores).text);
  }
}

static void print_knobs(const Scene *scene) {
  cJSON *knobs = knobs_describe(cJSON_GetObjectItem(scene->json, "knobs"), scene->knobs), *knob,
        *stop;
  cJSON_ArrayForEach (knob, knobs) {
    const cJSON *stops = cJSON_GetObjectItem(knob, "stops"),
                *value = cJSON_GetObjectItem(knob, "value");
    print_safely(stdout, "%-14s %s:", json_text(knob, "name", ""), json_text(knob, "label", ""));
    cJSON_ArrayForEach (stop, stops) {
      if (!cJSON_IsNumber(value))
        print_safely(stdout, " %s", json_text(stop, "value", ""));
      else if (stop == stops->child || !stop->next)
        printf(stop->next ? " %s to" : " %s", json_text(stop, "label", ""));
    }
    print_safely(stdout, " [%s]\n",
                 value->valuestring
                     ? value->valuestring
                     : format_in(value->valuedouble,
                                 (Unit)find_word(unit_names, json_text(knob, "unit", "")))
                           .text);
  }
  cJSON_Delete(knobs);
}

static void print_text(const Text *text) { fwrite(text->data, 1, text->length, stdout); }

static void print_trace(Run *run) {
  TraceEvents events = {.write_out = print_text};
  recording_stream(run, trace_events_add, &events);
  free(events.text.data);
}

static bool print_report(Scene *scene, const Options *options, Error *error) {
  const Run *run = scene_selected_run(scene);
  cJSON *report = scene_report(scene, error), *state;
  bool ok = report;
  if (ok && options->json) {
    json_set(report, "tasks", describe_tasks(run, MAX_TASKS));
    cJSON_DeleteItemFromObject(report, "event");
    ok = !options->steps ||
         print_steps(scene, options->grain, cJSON_AddArrayToObject(report, "steps"), error);
    if (ok) print_json(report);
  } else if (ok) {
    if (*json_text(report, "title", ""))
      print_safely(stdout, "%s\n", json_text(report, "title", ""));
    ok = !options->steps || print_steps(scene, options->grain, NULL, error);
    cJSON_ArrayForEach (state, (ok ? scene->results : NULL)) print_state(state);
    if (ok && *json_text(report, "question", ""))
      print_safely(stdout, "\n%s\n%s\n", json_text(report, "question", ""),
                   json_text(report, "answer", ""));
  }
  cJSON_Delete(report);
  return ok;
}

static bool run_scene(Scene *scene, const Options *options, Error *error) {
  int grain;
  if (!scene_find_grain(scene, options->grain, &grain, error)) return false;
  if (options->knobs) {
    print_knobs(scene);
    return true;
  }
  while (!scene->done)
    if (!scene_advance(scene, UINT64_MAX, error)) return false;
  print_warnings(&scene->warnings);
  if (!options->trace) return print_report(scene, options, error);
  print_trace(scene_selected_run(scene));
  return true;
}

static int run_named(const char *name, const Options *options) {
  Error error;
  cJSON *json = load_scene(name, &error);
  Scene *scene = NULL;
  if (json && options->source)
    print_json(json);
  else if (json && load_machine(options->settings, &error))
    scene = scene_new(json, options->settings,
                      (RunOptions){.seekable = options->steps || options->trace}, &error);
  bool ok = scene ? run_scene(scene, options, &error) : json && options->source;
  scene_free(scene);
  cJSON_Delete(json);
  return ok ? EXIT_SUCCESS : report_failure("%s: %s", name, error.message);
}

static int read_options(int argc, char **argv, Options *options) {
  static const struct option known[] = {
      {"set", required_argument, NULL, 's'},   {"steps", no_argument, NULL, 'p'},
      {"grain", required_argument, NULL, 'g'}, {"json", no_argument, NULL, 'j'},
      {"trace", no_argument, NULL, 't'},       {"source", no_argument, NULL, 'c'},
      {"knobs", no_argument, NULL, 'k'},       {0}};
  for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
    if (option == '?') return report_usage(&run_command, NULL);
    if (option == 's' && !add_setting(options->settings, optarg))
      return report_usage(&run_command, "--set needs KNOB=VALUE, not \"%s\"", optarg);
    if (option == 'g') options->grain = optarg;
    options->steps |= option == 'p' || option == 'g';
    options->json |= option == 'j';
    options->trace |= option == 't';
    options->source |= option == 'c';
    options->knobs |= option == 'k';
  }
  if (optind == argc) return list_scenes();
  return optind + 1 == argc ? EXIT_SUCCESS : report_usage(&run_command, "one scene at a time");
}

static int run(int argc, char **argv) {
  Options options = {cJSON_CreateObject()};
  int status = read_options(argc, argv, &options);
  if (status == EXIT_SUCCESS) status = run_named(argv[optind], &options);
  cJSON_Delete(options.settings);
  return status;
}

const Command run_command = {
    "run", "SCENE|FILE [--set KNOB=VALUE]... [--steps] [--json]",
    "Simulate a scene or a scenario file",
    "With no scene, lists the scenes.\n\n"
    "  --set KNOB=VALUE  turn a knob. Every scene has seed, and machine (a preset or a file)\n"
    "  --knobs           list the scene's knobs\n"
    "  --steps           print each step's caption\n"
    "  --grain NAME      the same, for coarser or finer steps\n"
    "  --json            print totals, the question and its answer as JSON\n"
    "  --trace           print the timeline as trace-event JSON, which Perfetto opens\n"
    "  --source          print the scene as a scenario file, to edit\n",
    run};
