#include "core/template/names.h"

#include "core/template/path.h"
#include "core/template/sketch.h"
#include <ctype.h>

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

static bool matches(const KnownName *name, PathSegment segment) {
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
    if (!matches(name, segment)) continue;
    const KnownName *found = segment.rest ? names_find(name->members, segment.rest) : name;
    if (found) return found;
  }
  return NULL;
}

enum { MAX_COMPARED_BYTES = 40, NOT_CLOSE = 100 };

/* Levenshtein's distance: how many letters must be added, dropped or changed. It is NOT_CLOSE if
 * that is more than about a third of them. */
static int misspelling(PathSegment segment, const char *key) {
  size_t key_length = strlen(key);
  size_t longer = MAX(key_length, segment.length);
  if (longer > MAX_COMPARED_BYTES || key_length == 0) return NOT_CLOSE;
  int row[MAX_COMPARED_BYTES + 1]; /* From the segment so far to each beginning of the key. */
  for (size_t k = 0; k <= key_length; k++) row[k] = (int)k;
  for (size_t s = 0; s < segment.length; s++) {
    int diagonal = row[0];
    row[0]++;
    for (size_t k = 0; k < key_length; k++) {
      bool same = tolower((unsigned char)segment.start[s]) == tolower((unsigned char)key[k]);
      int by_changing = same ? diagonal : diagonal + 1;
      int by_adding_or_dropping = MIN(row[k], row[k + 1]) + 1;
      diagonal = row[k + 1];
      row[k + 1] = MIN(by_changing, by_adding_or_dropping);
    }
  }
  return (size_t)row[key_length] <= (longer + 2) / 3 ? row[key_length] : NOT_CLOSE;
}

/* A known path, from its last segment back, and how far it is from what the author wrote. */
typedef struct Guess {
  const struct Guess *before;
  const char *key;
  int key_length;
  int mistakes;
} Guess;

typedef struct {
  Text path;
  int mistakes;
} BestGuess;

static void write_guess(const Guess *guess, Text *path) {
  if (guess->before) {
    write_guess(guess->before, path);
    text_add(path, ".");
  }
  text_add(path, "%.*s", guess->key_length, guess->key);
}

/* Follows the path down the tree, through every key that is close to its segment. */
static void search(const KnownName *names, const char *path, const Guess *before, BestGuess *best) {
  PathSegment segment = path_segment(path);
  for (const KnownName *name = names; name; name = name->next) {
    Guess guess = {.before = before, .key = segment.start, .key_length = (int)segment.length};
    if (before) guess.mistakes = before->mistakes;
    if (!matches(name, segment)) {
      guess.key = name->key;
      guess.key_length = (int)strlen(name->key);
      guess.mistakes += misspelling(segment, name->key);
    }
    if (guess.mistakes >= best->mistakes) continue;
    if (segment.rest) {
      search(name->members, segment.rest, &guess, best);
    } else {
      best->mistakes = guess.mistakes;
      best->path.length = 0;
      write_guess(&guess, &best->path);
    }
  }
}

/* The author may instead have left out the first segment, as in "switches" for "totals.switches".
 * That counts as a little worse than one wrong letter. */
static void search_one_level_down(const KnownName *names, const char *path, BestGuess *best) {
  enum { MISTAKES_OF_OMISSION = 2 };
  for (const KnownName *name = names; name; name = name->next) {
    if (name->match != MATCH_EXACT || !names_find(name->members, path)) continue;
    Guess omitted = {
        .key = name->key, .key_length = (int)strlen(name->key), .mistakes = MISTAKES_OF_OMISSION};
    search(name->members, path, &omitted, best);
  }
}

void names_suggest(const KnownName *names, const char *path, Text *suggestion) {
  BestGuess best = {.mistakes = NOT_CLOSE};
  search(names, path, NULL, &best);
  search_one_level_down(names, path, &best);
  if (best.path.length) text_add(suggestion, "%s", best.path.data);
  free(best.path.data);
}
