/* A scene's problems, from its text to every kind of file, and the marking of a typed answer.
 *
 * The first line is the answer, and the rest is the scene. */
#include "core/problems/export/export.h"
#include "core/problems/mark.h"
#include "core/problems/set.h"
#include <assert.h>
#include <string.h>

enum { SLICES = 24, SLICE_WORK = 4000, LARGEST_RUN_BYTES = 4 * MIB };

static void mark(const char *typed) {
  static const AnswerKey keys[] = {
      {.value = 4.5, .unit = {"ms"}, .tolerance = 0.1},
      {.value = 9.1, .unit = {"%"}},
      {.value = 1500, .unit = {"misses"}},
  };
  for (size_t i = 0; i < COUNT(keys); i++) {
    Text verdict = {0};
    mark_answer(&keys[i], typed, &verdict);
    assert(verdict.length > 0);
    free(verdict.data);
  }
}

static void write_every_format(const cJSON *set) {
  Error error;
  for (const char *const *name = WORDS("text", "json", "csv", "moodle", "qti"); *name; name++) {
    Text file = {0};
    problem_format_find(*name, &error)->write(set, &file);
    free(file.data);
  }
}

static bool is_too_large(const Scene *scene) {
  return scene && scene->variants[0].run->arena.size_bytes > LARGEST_RUN_BYTES;
}

static void draw(const cJSON *json) {
  Error error;
  ProblemSet *set = problem_set_new(json, (ProblemRequest){.count = 2}, &error);
  if (!set) return;
  for (int slice = 0; slice < SLICES && !is_too_large(set->candidate); slice++)
    if (!problem_set_advance(set, SLICE_WORK, &error)) break;
  if (set->done) write_every_format(set->json);
  problem_set_free(set);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Text input = {0};
  text_add_bytes(&input, (const char *)data, size);
  size_t line_length = strcspn(input.data, "\n");
  Error error;
  cJSON *json = scene_parse(input.data + line_length, size - line_length, &error);
  if (json) draw(json);
  cJSON_Delete(json);
  input.data[line_length] = '\0';
  mark(input.data);
  free(input.data);
  return 0;
}
