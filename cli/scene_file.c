#include "cli/scene_file.h"

#include "cli/command.h"
#include "core/scene/scene.h"
#include <string.h>
#include <unistd.h>

static bool looks_like_file(const char *name) {
  return strpbrk(name, "./") || strcmp(name, "-") == 0 || access(name, F_OK) == 0;
}

cJSON *load_scene(const char *name, Error *error) {
  cJSON *json = scene_built_in(name, error);
  if (json || !looks_like_file(name)) return json;
  Text text;
  if (!read_file(name, &text, error)) return NULL;
  json = scene_parse(text.data, text.length, error);
  free(text.data);
  return json;
}

bool add_setting(cJSON *settings, char *argument) {
  char *equals = strchr(argument, '=');
  if (!equals) return false;
  *equals = '\0';
  json_set(settings, argument, cJSON_CreateString(equals + 1));
  return true;
}

void print_warnings(const Warnings *warnings) {
  for (size_t i = 0; i < warnings->count; i++)
    print_safely(stderr, "switchlab: warning: %s\n", warnings->messages[i]);
}
