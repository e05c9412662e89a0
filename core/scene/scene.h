/* A scene at one setting of its knobs: its variants, run side by side, and what it says of them.
 *
 *   Scene *scene = scene_new(json, settings, options, &error);
 *   while (!scene->done) scene_advance(scene, budget, &error);
 *   scene_report(scene, &error), or scene_frame(...) for any step (frame.h)
 *
 * A plain scenario is a scene with no knobs and one variant. docs/scenarios.md is the format. */
#pragma once

#include "core/sim/run.h"
#include "core/template/expression.h"

enum { MAX_VARIANTS = 6 };

typedef struct {
  cJSON *names; /* Its knobs, then the scene's "let", and its `name` and `label` under "variant". */
  Scenario *scenario;
  Run *run;
} Variant;

typedef struct {
  cJSON *json, *knobs;
  cJSON *machine; /* The knob's value, or NULL. */
  Variant variants[MAX_VARIANTS];
  int references;      /* Run and quoted but not drawn. They follow the `count` variants. */
  int count, selected; /* The selected variant is the one that the knobs describe. */
  double lines;        /* In all their caches and TLBs. */
  bool done;
  cJSON *results; /* Each variant's final state, when done. */
  cJSON *reference_results;
  cJSON *captions; /* The shared ones, once a frame has needed them. */
} Scene;

cJSON *scene_built_in(const char *name, Error *error);
cJSON *scene_parse(const char *text, size_t length, Error *error);

/* Copies its arguments. `settings` maps knob names to values, and may be NULL. */
Scene *scene_new(const cJSON *json, const cJSON *settings, RunOptions options, Error *error);
void scene_free(Scene *scene);
bool scene_advance(Scene *scene, uint64_t budget, Error *error);
double scene_progress(const Scene *scene);

/* The selected variant's totals, with the question and its answer: `switchlab run --json`. */
cJSON *scene_report(const Scene *scene, Error *error);

/* A variant's state as it is now, with the scene's "values" added. */
cJSON *scene_state(const Scene *scene, int variant, size_t max_tasks, Error *error);

/* Names for a template: one variant's state and knobs, every variant by name, and `final`. */
typedef struct {
  Scope state, knobs, variants, references, final;
  cJSON result, holder;
} SceneScope;
const Scope *scene_scope(const Scene *scene, const cJSON *states, int variant, SceneScope *scope);
