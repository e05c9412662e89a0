#include "core/problems/problem.h"

#include "core/scene/answer.h"
#include <math.h>
#include <string.h>

/* A course site takes a bare number, so the question says which unit, and how exactly. */
static void add_instruction(Text *text, const AnswerKey *key) {
  bool is_percentage = strcmp(key->unit.text, "%") == 0;
  bool names_unit = is_percentage || time_unit_ns(key->unit.text) > 0;
  if (!names_unit && key->tolerance == 0) return;
  text_add(text, " Give your answer");
  if (is_percentage)
    text_add(text, " as a percentage");
  else if (names_unit)
    text_add(text, " in %s", key->unit.text);

  /* The size of a tolerance that is a share would give the answer away. */
  const char *comma = names_unit ? "," : "";
  if (key->tolerance_share > 0)
    text_add(text, "%s to within %g%% of its value", comma, 100 * key->tolerance_share);
  else if (key->tolerance > 0)
    text_add(text, "%s to within %.15g", comma, key->tolerance);
  text_add(text, ".");
}

static void add_question(cJSON *problem, const cJSON *words, const AnswerKey *key) {
  Text question = {0};
  text_add_joined(&question, cJSON_GetObjectItem(words, "given"), " ");
  text_add_joined(&question, cJSON_GetObjectItem(words, "question"), " ");
  add_instruction(&question, key);
  json_add_text(problem, "question", &question);
}

/* All the scene's own knobs are listed, so that a problem does not depend on their defaults. The
 * seed and the machine are listed only if they were set. */
static cJSON *knobs_of(const Scene *scene, const cJSON *settings) {
  cJSON *knobs = cJSON_Duplicate(scene->knobs, true);
  if (!cJSON_HasObjectItem(settings, "seed")) cJSON_DeleteItemFromObject(knobs, "seed");
  const char *machine = json_text(settings, "machine", NULL);
  if (machine) cJSON_AddStringToObject(knobs, "machine", machine);
  return knobs;
}

static bool fill_problem(cJSON *problem, Scene *scene, cJSON *words, Error *error) {
  AnswerKey key;
  if (!scene_answer_key(scene, &key, error)) return false;
  if (!scene_add_question(scene, words, error)) return false;
  if (!*json_text(words, "question", "")) return fail(error, "question: a problem needs one");
  if (!isfinite(key.value)) return fail(error, "answer_value: a problem needs a number here");
  cJSON *working = scene_working(scene, error);
  if (!working) return false;

  add_question(problem, words, &key);
  PUT(problem, {"answer_value", key.value}, {"unit", .text = key.unit.text},
      {"tolerance", key.tolerance}, {"answer", .text = json_text(words, "answer", "")});
  cJSON_AddItemToObject(problem, "working", working);
  return true;
}

cJSON *problem_from(Scene *scene, const cJSON *settings, Error *error) {
  cJSON *problem = cJSON_CreateObject();
  cJSON_AddItemToObject(problem, "knobs", knobs_of(scene, settings));
  cJSON *words = cJSON_CreateObject();
  bool ok = fill_problem(problem, scene, words, error);
  cJSON_Delete(words);
  if (ok) return problem;
  cJSON_Delete(problem);
  return NULL;
}
