/* A "let" or "values": names that a scene defines in turn, so that each can use those before it. */
#pragma once

#include "core/template/check.h"

typedef struct {
  const char *name;
  const Template *template;
} Definition;

typedef struct {
  Definition *items;
  int count;
  const FilePlace *place;
} Definitions;

/* `json` may be NULL. The definitions live in the arena, and refer to `json` and to the place. */
bool definitions_parse(const cJSON *json, const FilePlace *place, Arena *arena,
                       Definitions *definitions, Error *error);

/* Adds each value to `names`. One whose template gives nothing stays undefined. */
bool definitions_fill(const Definitions *definitions, cJSON *names, const Scope *outer,
                      Error *error);

/* Checks each template against `check.names` and the definitions before it, and adds all that they
 * may define to `*defined`. */
bool definitions_check(const Definitions *definitions, TemplateCheck check, Arena *arena,
                       const KnownName **defined, Error *error);
