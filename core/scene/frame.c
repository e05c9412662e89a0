#include "core/scene/frame.h"

#include "core/describe/describe.h"
#include "core/formats/scenario_file.h"
#include "core/scene/knobs.h"
#include "core/template/template.h"
#include "core/util/data.h"
#include <string.h>

enum { MAX_VIEWS = 12, MAX_CAPTIONS_SEARCHED = 40 };

static const char *const view_names[] = {"cpu",    "programs",  "path",     "tlb",    "caches",
                                         "warmth", "predictor", "timeline", "ledger", "samples",
                                         "bars",   "table",     NULL};

static bool syncs_by_time(const Scene *scene) {
  return strcmp(json_text(scene->json, "sync", "time"), "step") != 0;
}

static Run *selected_run(const Scene *scene) { return scene->variants[scene->selected].run; }

uint64_t scene_steps(const Scene *scene, int grain) {
  uint64_t steps = run_last_step(selected_run(scene), grain);
  for (int i = 0; !syncs_by_time(scene) && i < scene->count; i++)
    steps = MAX(steps, run_last_step(scene->variants[i].run, grain));
  return steps;
}

bool scene_find_grain(const Scene *scene, const char *name, int *grain, Error *error) {
  const char *names[MAX_GRAINS + 1] = {0};
  for (int i = 0; i < MAX_GRAINS; i++) names[i] = run_grain_name(selected_run(scene), i);
  *grain = 0;
  cJSON word = {.type = cJSON_String, .valuestring = (char *)name};
  return !name || !*name || json_word(&word, names, grain, error) || fail_in(error, "grain");
}

/* The other variants follow the selected one: to the same step, or to the same time. */
static void seek(Scene *scene, Position position) {
  Run *lead = selected_run(scene);
  run_seek(lead, position.grain, position.step);
  for (int i = 0; i < scene->count; i++) {
    Run *run = scene->variants[i].run;
    if (run == lead) continue;
    if (syncs_by_time(scene) && position.step)
      run_seek_time(run, run_at_end(lead) ? NEVER : run_now(lead));
    else
      run_seek(run, position.grain, position.step);
  }
}

uint64_t scene_step_in(Scene *scene, Position position, int grain) {
  run_seek(selected_run(scene), position.grain, position.step);
  return run_step(selected_run(scene), grain);
}

uint64_t scene_step_at(Scene *scene, Time time, int grain) {
  run_seek_time(selected_run(scene), time);
  return run_step(selected_run(scene), grain);
}

uint64_t scene_next_switch(Scene *scene, Position position) {
  Run *run = selected_run(scene);
  uint64_t passed = scene_step_in(scene, position, SWITCH_GRAIN);
  run_seek(run, SWITCH_GRAIN, passed + 1);
  bool stops_here = run_at_end(run) || run_stops_here(run, position.grain);
  return MIN(MAX(run_step(run, position.grain) + !stops_here, position.step + 1),
             scene_steps(scene, position.grain));
}

static cJSON *states_now(const Scene *scene, Error *error) {
  cJSON *states = cJSON_CreateArray();
  for (int i = 0; i < scene->count; i++) {
    if (cJSON_AddItemToArray(states, scene_state(scene, i, SHOWN_TASKS, error))) continue;
    cJSON_Delete(states);
    return NULL;
  }
  return states;
}

static bool add_caption(Scene *scene, const char *name, const Scope *scope, Text *caption,
                        Error *error) {
  if (!scene->captions) scene->captions = data_load("", "captions");
  const cJSON *own = cJSON_GetObjectItem(cJSON_GetObjectItem(scene->json, "captions"), name);
  const cJSON *skipped = scope_find(scope, "event.skipped");
  bool passed_over = skipped->valueint && strcmp(name, "end") != 0;
  return template_text(own ? own
                           : cJSON_GetObjectItem(scene->captions, passed_over ? "skip" : name),
                       scope, " ", caption, error) ||
         fail_in(error, "captions: %s", name);
}

/* The selected variant speaks, or once it has ended, one that has not. */
static bool write_caption(Scene *scene, Position position, const cJSON *states, Text *caption,
                          Error *error) {
  int speaker = scene->selected;
  for (int i = 0; i < scene->count &&
                  run_last_step(scene->variants[speaker].run, position.grain) < position.step;
       i++)
    speaker = i;
  const Run *run = scene->variants[speaker].run;
  SceneScope scope;
  cJSON *grain = cJSON_CreateObject();
  PUT(grain, {"grain", .text = run_grain_name(run, position.grain)});
  bool last = position.step == scene_steps(scene, position.grain);
  bool stops = !run_at_end(run) || run_stops_here(run, position.grain);
  bool ok = (!stops || add_caption(scene, run_event_name(run),
                                   &(Scope){grain, scene_scope(scene, states, speaker, &scope)},
                                   caption, error)) &&
            ((stops && !last) ||
             add_caption(scene, "end", scene_scope(scene, states, scene->selected, &scope), caption,
                         error));
  cJSON_Delete(grain);
  return ok;
}

bool scene_caption(Scene *scene, Position position, Text *caption, Error *error) {
  seek(scene, position);
  cJSON *states = states_now(scene, error);
  bool ok = states && write_caption(scene, position, states, caption, error);
  cJSON_Delete(states);
  return ok;
}

/* A view is named by a string, or by an object's "view". All are objects when this returns. */
static cJSON *fill_views(const Scene *scene, const Scope *scope, Error *error) {
  const cJSON *templates = cJSON_GetObjectItem(scene->json, "views");
  cJSON *filled = templates ? NULL : cJSON_CreateStringArray(WORDS("timeline", "ledger"), 2),
        *views = cJSON_CreateArray();
  bool ok = (!templates || template_fill(templates, scope, NULL, &filled, error)) &&
            ((cJSON_IsArray(filled) && cJSON_GetArraySize(filled) <= MAX_VIEWS) ||
             fail(error, "must be a list of at most %d", MAX_VIEWS));
  for (const cJSON *item = ok ? filled->child : NULL; ok && item; item = item->next) {
    int kind;
    ok = json_word(cJSON_IsObject(item) ? cJSON_GetObjectItem(item, "view") : item, view_names,
                   &kind, error);
    cJSON *view = json_append_object(views);
    if (cJSON_IsObject(item)) json_merge(view, item);
    if (ok) json_set(view, "view", cJSON_CreateString(view_names[kind]));
  }
  cJSON_Delete(filled);
  if (ok) return views;
  error_prefix(error, "views");
  cJSON_Delete(views);
  return NULL;
}

static bool add_views(const Scene *scene, cJSON *states, Error *error) {
  for (int i = 0; i < scene->count; i++) {
    SceneScope scope;
    cJSON *views = fill_views(scene, scene_scope(scene, states, i, &scope), error), *view;
    if (!views) return false;
    cJSON_ArrayForEach (view, views) {
      cJSON_DeleteItemFromObject(view, "now");
      cJSON_AddItemToObject(view, "now",
                            describe_for_view(scene->variants[i].run, json_text(view, "view", "")));
    }
    json_set(cJSON_GetArrayItem(states, i), "views", views);
  }
  return true;
}

static cJSON *drawn_states(Scene *scene, Position position, Error *error) {
  seek(scene, position);
  cJSON *states = states_now(scene, error);
  if (!states || add_views(scene, states, error)) return states;
  cJSON_Delete(states);
  return NULL;
}

/* Views mark what changed, so each also gets what it showed a step earlier. */
static void add_before(cJSON *states, cJSON *earlier) {
  for (cJSON *state = states->child, *old = earlier->child; state;
       state = state->next, old = old->next) {
    cJSON *view = cJSON_GetObjectItem(state, "views")->child,
          *old_view = cJSON_GetObjectItem(old, "views")->child;
    for (; view && old_view; view = view->next, old_view = old_view->next) {
      cJSON_DeleteItemFromObject(view, "before");
      if (strcmp(json_text(view, "view", ""), json_text(old_view, "view", "")) == 0)
        cJSON_AddItemToObject(view, "before", cJSON_DetachItemFromObject(old_view, "now"));
    }
  }
}

cJSON *scene_frame(Scene *scene, Position position, Error *error) {
  position.step = MIN(position.step, scene_steps(scene, position.grain));
  cJSON *earlier =
      drawn_states(scene, (Position){position.grain, position.step - (position.step > 0)}, error);
  cJSON *states = earlier ? drawn_states(scene, position, error) : NULL, *frame = NULL;
  Text caption = {0};
  if (states && write_caption(scene, position, states, &caption, error)) {
    add_before(states, earlier);
    frame = cJSON_CreateObject();
    PUT(frame, {"step", position.step},
        {"grain", .text = run_grain_name(selected_run(scene), position.grain)});
    json_add_text(frame, "caption", &caption);
    cJSON_AddItemToObject(frame, "variants", states);
  } else {
    free(caption.data);
    cJSON_Delete(states);
  }
  cJSON_Delete(earlier);
  return frame;
}

/* The longest of the first captions and the last, for which a figure keeps room. */
static bool add_longest_caption(Scene *scene, int grain, cJSON *described, Error *error) {
  Text longest = {0};
  uint64_t last = scene_steps(scene, grain);
  bool ok = true;
  for (uint64_t step = 0; ok && step <= last; step++) {
    if (step > MAX_CAPTIONS_SEARCHED || (step && run_work(selected_run(scene)) > 100000))
      step = last;
    Text caption = {0};
    ok = scene_caption(scene, (Position){grain, step}, &caption, error);
    free(caption.length > longest.length ? longest.data : caption.data);
    if (caption.length > longest.length) longest = caption;
  }
  json_add_text(described, "longest_caption", &longest);
  return ok;
}

static void add_machine(const Scene *scene, cJSON *outline, Error *error) {
  cJSON *machine = scenario_machine(scene->json, &(Scope){scene->variants[scene->selected].names},
                                    scene->machine, error);
  PUT(cJSON_AddObjectToObject(outline, "machine"), {"name", .text = json_text(machine, "name", "")},
      {"costs", .text = json_text(cJSON_GetObjectItem(machine, "costs"), "basis", "assumed")},
      {"memory", .text = scenario_uses_memory(selected_run(scene)->scenario)
                             ? json_text(cJSON_GetObjectItem(machine, "l1"), "basis", "assumed")
                             : ""});
  cJSON_Delete(machine);
}

cJSON *scene_outline(Scene *scene, Error *error) {
  cJSON *report = scene_report(scene, error);
  if (!report) return NULL;
  cJSON *outline = cJSON_CreateObject(), *grains = cJSON_AddArrayToObject(outline, "grains");
  cJSON *histories = cJSON_AddArrayToObject(outline, "histories"),
        *causes = cJSON_CreateStringArray(cause_names, CAUSES);
  for (const char *const *key = WORDS("title", "question", "answer", "answer_value"); *key; key++)
    cJSON_AddItemToObject(outline, *key, cJSON_DetachItemFromObject(report, *key));
  cJSON_Delete(report);
  PUT(outline, {"selected", scene->selected}, {"seed", selected_run(scene)->scenario->seed},
      {"charts", cJSON_GetArraySize(cJSON_GetObjectItem(scene->json, "charts"))});
  cJSON_AddItemToObject(outline, "causes", causes);
  cJSON_AddItemToObject(outline, "knobs",
                        knobs_describe(cJSON_GetObjectItem(scene->json, "knobs"), scene->knobs));
  cJSON_AddItemToObject(outline, "results", cJSON_Duplicate(scene->results, true));
  add_machine(scene, outline, error);
  for (int i = 0; i < scene->count; i++)
    cJSON_AddItemToArray(histories, describe_history(scene->variants[i].run));
  for (int grain = 0; run_grain_name(selected_run(scene), grain); grain++) {
    cJSON *described = json_append_object(grains);
    PUT(described, {"name", .text = run_grain_name(selected_run(scene), grain)},
        {"steps", scene_steps(scene, grain)});
    if (add_longest_caption(scene, grain, described, error)) continue;
    cJSON_Delete(outline);
    return NULL;
  }
  return outline;
}
