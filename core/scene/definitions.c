#include "core/scene/definitions.h"

#include "core/template/sketch.h"

enum { MAX_DEFINITIONS = 200 };

bool definitions_parse(const cJSON *json, const FilePlace *place, Arena *arena,
                       Definitions *definitions, Error *error) {
  int count = cJSON_GetArraySize(json);
  if (json && (!cJSON_IsObject(json) || count > MAX_DEFINITIONS)) {
    error_set(error, "must be an object of at most %d members", MAX_DEFINITIONS);
    return fail_at_place(place, error);
  }
  Definition *item = arena_allocate(arena, (size_t)count, sizeof *item);
  *definitions = (Definitions){.items = item, .count = count, .place = place};
  const cJSON *member;
  cJSON_ArrayForEach (member, json) {
    TemplateOptions options = {.place = template_place(place, member->string, 0, arena)};
    item->name = member->string;
    if (!template_parse(member, options, arena, &item->template, error)) return false;
    item++;
  }
  return true;
}

bool definitions_fill(const Definitions *definitions, cJSON *names, const Scope *outer,
                      Error *error) {
  Scope scope = {.names = names, .outer = outer};
  size_t size_bytes = 0;
  for (int i = 0; i < definitions->count; i++) {
    const Definition *definition = &definitions->items[i];
    cJSON *value;
    if (!template_to_json(definition->template, &scope, &value, error)) return false;
    if (!value) continue;
    json_set(names, definition->name, value);
    size_bytes += json_size_bytes(value);
    if (size_bytes > TEMPLATE_MAX_FILLED_BYTES) {
      error_set(error, "fills in more than 1 MiB of text");
      return fail_at_place(definitions->place, error);
    }
  }
  return true;
}

/* A definition may be an object or a list, with other members in each of its branches. */
static KnownName name_of(const Definition *definition, Arena *arena) {
  KnownName name = {.key = definition->name};
  cJSON *forms = template_sketch(definition->template);
  const cJSON *form;
  cJSON_ArrayForEach (form, forms) name.members = names_add_json(name.members, form, arena);
  cJSON_Delete(forms);
  return name;
}

bool definitions_check(const Definitions *definitions, TemplateCheck check, Arena *arena,
                       const KnownName **defined, Error *error) {
  for (int i = 0; i < definitions->count; i++) {
    const Definition *definition = &definitions->items[i];
    if (!template_check(definition->template, &check, error)) return false;
    KnownName name = name_of(definition, arena);
    check.names = names_add(check.names, name, arena);
    *defined = names_add(*defined, name, arena);
  }
  return true;
}
