#include "core/template/scope.h"

#include "core/template/path.h"
#include <ctype.h>

static const cJSON *object_member(const cJSON *object, PathSegment segment) {
  const cJSON *member;
  cJSON_ArrayForEach (member, object)
    if (path_segment_is(segment, member->string)) return member;
  return NULL;
}

static const cJSON *list_member(const cJSON *list, PathSegment segment) {
  const cJSON *member;
  cJSON_ArrayForEach (member, list)
    if (path_segment_is(segment, json_text(member, "name", ""))) return member;
  if (!isdigit((unsigned char)*segment.start)) return NULL;
  long position = strtol(segment.start, NULL, 10);
  return cJSON_GetArrayItem(list, (int)MIN(position, JSON_MAX_VALUES));
}

static const cJSON *follow_path(const cJSON *item, const char *path) {
  while (item && path) {
    PathSegment segment = path_segment(path);
    if (cJSON_IsObject(item))
      item = object_member(item, segment);
    else
      item = list_member(item, segment);
    path = segment.rest;
  }
  return item;
}

const cJSON *scope_find(const Scope *scope, const char *path) {
  for (; scope; scope = scope->outer) {
    const cJSON *item = follow_path(scope->names, path);
    if (item) return item;
  }
  return NULL;
}
