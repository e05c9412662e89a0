/* A scene's templates, parsed once when it opens, and the names that they may use.
 *
 * The fields that describe the run itself are not kept here: core/formats fills those. */
#pragma once

#include "core/scene/definitions.h"

typedef struct {
  const char *event;
  const Template *template;
  bool own; /* The scene's, and not the shared one. */
} Caption;

typedef struct Script {
  Arena arena; /* Owns all that follows, but for the JSON. */
  const Template *variants;
  const Template *references;
  Definitions lets;
  Definitions values;
  const Template *title;
  const Template *given;
  const Template *question;
  const Template *answer;
  const Template *answer_value;
  const Template *answer_unit;
  const Template *tolerance;
  const Template *working;
  const Template *views;
  cJSON *shared_captions;
  Caption *captions; /* One for each event. */
  int caption_count;

  /* What checking finds out (check.h). */
  const KnownName *knob_names;
  const KnownName *let_names;  /* With `variant`, and with what any variant's own "let" defines. */
  const KnownName *task_names; /* That other settings of the knobs may bring. */
  const KnownName *all_names;  /* That captions, views, charts and the question may use. */
} Script;

/* The script refers to `json`. */
Script *script_parse(const cJSON *json, Error *error);
void script_free(Script *script);

const Caption *script_caption(const Script *script, const char *event);
