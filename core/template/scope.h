/* Named values, for expressions to use.
 *
 * A name is a path into JSON, such as "tasks.A.voluntary", in any letter case. A list's members are
 * found by their "name", or by their position from 0. A scope has layers, and the nearest one that
 * holds the whole path gives the value. */
#pragma once

#include "core/util/json.h"

typedef struct Scope {
  const cJSON *names;
  const struct Scope *outer;
} Scope;

const cJSON *scope_find(const Scope *scope, const char *path); /* NULL if there is none. */
