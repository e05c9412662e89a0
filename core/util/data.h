/* The JSON files under data/, built into the core: scenes, machines and captions. */
#pragma once

#include "core/util/text.h"
#include <cJSON.h>

typedef struct {
  const char *name; /* "scenes/tlb" */
  const char *text;
} DataFile;

extern const DataFile data_files[]; /* Ends with a NULL name. */

cJSON *data_load(const char *folder, const char *wanted); /* NULL if there is none. */
cJSON *data_names(const char *folder);                    /* Folders end in "/". */
Text data_list(const char *folder); /* The names with commas between, for a message. */
