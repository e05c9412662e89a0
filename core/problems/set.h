/* A set of problems from one scene, no two of which read the same.
 *
 *   ProblemSet *set = problem_set_new(json, request, &error);
 *   while (!set->done) problem_set_advance(set, budget, &error);
 *   and then read set->json
 *
 * The same seed gives the same problems in every build, and a larger count only adds to them. A
 * scene that runs out of problems is an error: a set is never short, and never repeats itself. */
#pragma once

#include "core/problems/recipe.h"

enum { MAX_PROBLEMS = 2000, DEFAULT_PROBLEMS = 10 };

typedef struct {
  int count;
  int seed;
  const cJSON *settings; /* Knobs that are not to be drawn, or NULL. */
} ProblemRequest;

/* Reads "count", "seed" and "set", each of which may be absent. The numbers may be text. */
bool problem_request_read(const cJSON *json, ProblemRequest *request, Error *error);

typedef struct {
  Scene *model; /* The scene with only the fixed knobs set. It is never run. */
  Recipe recipe;
  cJSON *fixed;
  int wanted;
  uint64_t random;

  uint64_t *tried; /* A hash of each draw so far. */
  size_t tried_count;
  int repeated_draws; /* These two count from the last problem that was added. */
  int wasted_runs;
  cJSON *settings;  /* The latest draw. */
  Scene *candidate; /* Its scene, while that is being run. */

  cJSON *json; /* As schemas/problems.schema.json describes it. */
  cJSON *problems;
  int count;
  bool done;
} ProblemSet;

/* Copies its arguments. */
ProblemSet *problem_set_new(const cJSON *json, ProblemRequest request, Error *error);
bool problem_set_advance(ProblemSet *set, uint64_t budget, Error *error);
void problem_set_free(ProblemSet *set);
