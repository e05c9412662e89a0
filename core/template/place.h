/* Where something stands in a file, for messages such as "captions: end: [1]: then: …". */
#pragma once

#include "core/util/json.h"
#include "core/util/warnings.h"

/* The member `key` of the object at `outer`, or with no key, the member `index` of that list. A
 * null pointer to a place stands for the top of the file. */
typedef struct FilePlace {
  const struct FilePlace *outer;
  const char *key;
  int index;
} FilePlace;

void place_prefix(const FilePlace *place, Error *error);
#define fail_at_place(place, error) (place_prefix(place, error), false)

__attribute__((format(printf, 3, 4))) void place_warn(const FilePlace *place, Warnings *warnings,
                                                      const char *format, ...);

/* Warns that a key is not one of `keys`, and does so for each such member of an object. */
void place_warn_of_unknown_key(const FilePlace *place, const char *key, const char *const *keys,
                               Warnings *warnings);
void place_warn_of_unknown_keys(const FilePlace *place, const cJSON *object,
                                const char *const *keys, Warnings *warnings);

/* Warns of each of these members of an object that is given, but is of another type. */
typedef enum { JSON_FLAG, JSON_NUMBER, JSON_TEXT, JSON_LIST, JSON_OBJECT } JsonType;
void place_warn_unless(const FilePlace *place, const cJSON *object, const char *const *keys,
                       JsonType type, Warnings *warnings);
