#include "core/template/names.h"

#include "core/template/sketch.h"

const KnownName *names_add(const KnownName *names, KnownName name, Arena *arena) {
  const char *key = name.key ? name.key : "";
  size_t key_bytes = strlen(key) + 1;
  KnownName *added = arena_allocate(arena, 1, sizeof *added + key_bytes);
  *added = name;
  added->key = memcpy(added + 1, key, key_bytes);
  added->next = names;
  return added;
}

const KnownName *names_add_all(const KnownName *names, const KnownName *more, Arena *arena) {
  for (; more; more = more->next) names = names_add(names, *more, arena);
  return names;
}

/* A list's member goes by its position, and by its "name". */
static const KnownName *add_list_member(const KnownName *names, const cJSON *item, Arena *arena) {
  const KnownName *members = names_add_json(NULL, item, arena);
  names = names_add(names, (KnownName){.match = MATCH_NUMBERED, .members = members}, arena);
  return names_add_named(names, item, MATCH_EXACT, members, arena);
}

const KnownName *names_add_named(const KnownName *names, const cJSON *item, KeyMatch match,
                                 const KnownName *members, Arena *arena) {
  const cJSON *field;
  cJSON_ArrayForEach (field, item) {
    if (!sketch_has_key(field, "name")) continue;
    if (cJSON_IsString(field))
      names = names_add(names, (KnownName){field->valuestring, match, members}, arena);
    else if (sketch_is_computed(field))
      names = names_add(names, (KnownName){.match = MATCH_ANY, .members = members}, arena);
  }
  return names;
}

const KnownName *names_add_json(const KnownName *names, const cJSON *parent, Arena *arena) {
  const cJSON *item;
  cJSON_ArrayForEach (item, parent) {
    if (cJSON_IsArray(parent)) {
      names = add_list_member(names, item, arena);
    } else {
      const KnownName *members = names_add_json(NULL, item, arena);
      names = names_add(names, (KnownName){.key = item->string, .members = members}, arena);
    }
  }
  return names;
}

static bool is_numbered(PathSegment segment, const char *key) {
  size_t key_length = strlen(key);
  if (key_length > segment.length || strncasecmp(key, segment.start, key_length) != 0) return false;
  return key_length + strspn(segment.start + key_length, "0123456789") == segment.length;
}

bool name_matches(const KnownName *name, PathSegment segment) {
  switch (name->match) {
  case MATCH_EXACT: return path_segment_is(segment, name->key);
  case MATCH_NUMBERED: return segment.length > 0 && is_numbered(segment, name->key);
  case MATCH_ANY: return segment.rest != NULL;
  }
  abort();
}

const KnownName *names_find(const KnownName *names, const char *path) {
  PathSegment segment = path_segment(path);
  for (const KnownName *name = names; name; name = name->next) {
    if (!name_matches(name, segment)) continue;
    const KnownName *found = segment.rest ? names_find(name->members, segment.rest) : name;
    if (found) return found;
  }
  return NULL;
}
