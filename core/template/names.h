/* The names that a template may use, at any setting of the knobs and at any step.
 *
 * A scope holds the values that exist now. This holds every path that ever might, as a tree with no
 * values. A list of names is never changed: adding to it makes a longer list that ends with the old
 * one, so an inner scope shares its outer one, and every variant shares one description of a state.
 * The same key may stand in a list several times, once for each form that it can take. */
#pragma once

#include "core/template/path.h"
#include "core/util/arena.h"
#include "core/util/json.h"

typedef enum {
  MATCH_EXACT,
  MATCH_NUMBERED, /* The key, with or without digits after it: T, T1 or T12. */
  MATCH_ANY,      /* Any segment but a path's last. It stands for a key that is computed. */
} KeyMatch;

typedef struct KnownName {
  const char *key;
  KeyMatch match;
  const struct KnownName *members;
  const cJSON *choices; /* If it is a choice knob, the object whose keys are its values. */
  const struct KnownName *next;
} KnownName;

/* Each returns the longer list, and copies the keys into the arena. */
const KnownName *names_add(const KnownName *names, KnownName name, Arena *arena);
const KnownName *names_add_all(const KnownName *names, const KnownName *more, Arena *arena);

/* Adds the members of an object or a list, at every depth. It may be a sketch (sketch.h). */
const KnownName *names_add_json(const KnownName *names, const cJSON *parent, Arena *arena);

/* Adds each "name" that the sketch of a list's member may have, as a key that holds `members`. */
const KnownName *names_add_named(const KnownName *names, const cJSON *item, KeyMatch match,
                                 const KnownName *members, Arena *arena);

bool name_matches(const KnownName *name, PathSegment segment);
const KnownName *names_find(const KnownName *names, const char *path); /* The nearest, or NULL. */

/* suggest.c: adds the known path that is spelt most like this one, if any is close. */
void names_suggest(const KnownName *names, const char *path, Text *suggestion);
