#include "core/util/data.h"

#include <string.h>
#include <strings.h>

/* The file's name without its folder, or NULL if it is in another folder. */
static const char *name_in(const DataFile *file, const char *folder) {
  size_t length = strlen(folder);
  if (strncmp(file->name, folder, length) != 0) return NULL;
  return file->name + length;
}

cJSON *data_load(const char *folder, const char *wanted) {
  for (const DataFile *file = data_files; file->name; file++) {
    const char *name = name_in(file, folder);
    if (name && strcasecmp(name, wanted) == 0) return cJSON_Parse(file->text);
  }
  return NULL;
}

cJSON *data_names(const char *folder) {
  cJSON *names = cJSON_CreateArray();
  for (const DataFile *file = data_files; file->name; file++) {
    const char *name = name_in(file, folder);
    if (name) cJSON_AddItemToArray(names, cJSON_CreateString(name));
  }
  return names;
}

Text data_list(const char *folder) {
  Text list = {0};
  for (const DataFile *file = data_files; file->name; file++) {
    const char *name = name_in(file, folder);
    if (!name) continue;
    if (list.length > 0) text_add(&list, ", ");
    text_add(&list, "%s", name);
  }
  return list;
}
