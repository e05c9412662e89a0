/* Problems are found by trial: draw the knobs, run the scene, and keep the result if the recipe
 * accepts it and its question is new. */
#include "core/problems/set.h"

#include "core/problems/problem.h"
#include "core/util/random.h"
#include <string.h>

/* A scene has run out of problems when this many tries in a row bring nothing new. A repeated draw
 * is never run, so many more of those can be afforded. They make it all but certain that the last
 * problem of a scene is found, even if it has as many as MAX_PROBLEMS. */
enum { MAX_REPEATED_DRAWS = 20 * MAX_PROBLEMS, MAX_WASTED_RUNS = 400 };

/* The fixed knobs, in the spelling that the recipe's templates compare them with. */
static cJSON *fixed_knobs(const Scene *model, const cJSON *settings) {
  cJSON *fixed = cJSON_CreateObject();
  const cJSON *setting;
  cJSON_ArrayForEach (setting, settings) {
    const cJSON *value = cJSON_GetObjectItem(model->knobs, setting->string);
    if (!value) value = setting;
    json_set(fixed, value->string, cJSON_Duplicate(value, true));
  }
  return fixed;
}

bool problem_request_read(const cJSON *json, ProblemRequest *request, Error *error) {
  *request = (ProblemRequest){
      .count = DEFAULT_PROBLEMS, .seed = 1, .settings = cJSON_GetObjectItem(json, "set")};
  if (!json_int(json, "count", 1, MAX_PROBLEMS, &request->count, error)) return false;
  return json_int(json, "seed", 0, INT32_MAX, &request->seed, error);
}

static bool open_set(ProblemSet *set, const cJSON *json, ProblemRequest request, Error *error) {
  set->wanted = request.count;
  set->random = scramble((uint64_t)request.seed);
  set->model = scene_new(json, request.settings, (RunOptions){0}, error);
  if (!set->model) return false;
  if (!recipe_read(&set->recipe, set->model, error)) return false;
  set->fixed = fixed_knobs(set->model, request.settings);

  set->json = cJSON_CreateObject();
  PUT(set->json, {"scene", .text = json_text(json, "name", "scene")}, {"seed", request.seed});
  set->problems = cJSON_AddArrayToObject(set->json, "problems");
  return true;
}

ProblemSet *problem_set_new(const cJSON *json, ProblemRequest request, Error *error) {
  ProblemSet *set = allocate(1, sizeof *set);
  if (open_set(set, json, request, error)) return set;
  problem_set_free(set);
  return NULL;
}

void problem_set_free(ProblemSet *set) {
  if (!set) return;
  scene_free(set->candidate);
  recipe_free(&set->recipe);
  scene_free(set->model);
  cJSON_Delete(set->fixed);
  cJSON_Delete(set->settings);
  cJSON_Delete(set->json);
  free(set->tried);
  free(set);
}

static bool fail_run_out(const ProblemSet *set, Error *error) {
  if (set->count == 0)
    return fail(error, "no draw of the knobs gave a problem that the scene's \"keep\" accepts");
  return fail(error, "found only %d different problem%s, not the %d asked for", set->count,
              set->count == 1 ? "" : "s", set->wanted);
}

/* Returns whether these settings are new, and remembers them. */
static bool note_draw(ProblemSet *set, const char *settings) {
  uint64_t hash = hash_text(settings);
  for (size_t i = 0; i < set->tried_count; i++)
    if (set->tried[i] == hash) return false;
  APPEND(set->tried, set->tried_count, hash);
  return true;
}

static bool try_settings(ProblemSet *set, const char *text, Error *error) {
  if (!note_draw(set, text)) {
    set->repeated_draws++;
    return true;
  }
  set->candidate =
      scene_new(set->model->json, set->settings, (RunOptions){.seekable = true}, error);
  if (!set->candidate) return fail_in(error, "problems: the draw %.160s", text);
  return true;
}

static bool draw_candidate(ProblemSet *set, Error *error) {
  if (set->repeated_draws == MAX_REPEATED_DRAWS || set->wasted_runs == MAX_WASTED_RUNS)
    return fail_run_out(set, error);
  cJSON_Delete(set->settings);
  set->settings = recipe_draw(&set->recipe, set->fixed, &set->random, error);
  if (!set->settings) return false;
  char *text = cJSON_PrintUnformatted(set->settings);
  bool ok = try_settings(set, text, error);
  cJSON_free(text);
  return ok;
}

static const cJSON *find_twin(const ProblemSet *set, const cJSON *problem) {
  const char *question = json_text(problem, "question", "");
  const cJSON *other;
  cJSON_ArrayForEach (other, set->problems)
    if (strcmp(json_text(other, "question", ""), question) == 0) return other;
  return NULL;
}

/* Two draws may differ in a knob that does not matter, and so read the same. If their answers
 * differ too, the knob does matter, and no student could tell which problem they had. */
static bool add_unless_repeated(ProblemSet *set, cJSON *problem, Error *error) {
  const cJSON *twin = find_twin(set, problem);
  if (!twin) {
    cJSON_AddItemToArray(set->problems, problem);
    set->count++;
    set->done = set->count == set->wanted;
    set->repeated_draws = 0;
    set->wasted_runs = 0;
    return true;
  }
  double answer = json_value(problem, "answer_value");
  double twins_answer = json_value(twin, "answer_value");
  cJSON_Delete(problem);
  set->wasted_runs++;
  if (answer == twins_answer) return true;
  return fail(error,
              "two problems read the same, but have the answers %.15g and %.15g: \"given\" or "
              "\"question\" must state every knob that is drawn",
              twins_answer, answer);
}

static bool judge_candidate(ProblemSet *set, Error *error) {
  bool keeps;
  if (!recipe_keeps(&set->recipe, set->candidate, &keeps, error)) return false;
  if (!keeps) {
    set->wasted_runs++;
    return true;
  }
  warnings_add_all(&set->model->warnings, &set->candidate->warnings);
  cJSON *problem = problem_from(set->candidate, set->settings, error);
  if (!problem) return false;
  return add_unless_repeated(set, problem, error);
}

bool problem_set_advance(ProblemSet *set, uint64_t budget, Error *error) {
  if (set->done) return true;
  if (!set->candidate) return draw_candidate(set, error);
  if (!scene_advance(set->candidate, budget, error)) return false;
  if (!set->candidate->done) return true;
  bool ok = judge_candidate(set, error);
  scene_free(set->candidate);
  set->candidate = NULL;
  return ok;
}
