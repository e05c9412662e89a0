/* Guessing which name an author meant. */
#include "core/template/names.h"

#include <ctype.h>

enum { MAX_COMPARED_BYTES = 40, NOT_CLOSE = 100 };

static bool same_letter(char a, char b) {
  return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* How many slips turn one word into the other, where a slip adds, drops or changes a letter, or
 * swaps two. slips[i][j] is the answer for the first i letters of `a` and the first j of `b`. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
  int slips[MAX_COMPARED_BYTES + 1][MAX_COMPARED_BYTES + 1] = {{0}};
  for (int i = 0; i <= a_length; i++) slips[i][0] = i;
  for (int j = 0; j <= b_length; j++) slips[0][j] = j;
  for (int i = 1; i <= a_length; i++) {
    for (int j = 1; j <= b_length; j++) {
      int fewest = slips[i - 1][j - 1];
      if (!same_letter(a[i - 1], b[j - 1])) fewest++;
      fewest = MIN(fewest, slips[i - 1][j] + 1);
      fewest = MIN(fewest, slips[i][j - 1] + 1);
      if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
        fewest = MIN(fewest, slips[i - 2][j - 2] + 1);
      slips[i][j] = fewest;
    }
  }
  return slips[a_length][b_length];
}

/* The slips between a segment and a key, or NOT_CLOSE if they are over a third of its letters. */
static int misspelling(PathSegment segment, const char *key) {
  size_t longer = MAX(strlen(key), segment.length);
  if (!*key || longer > MAX_COMPARED_BYTES) return NOT_CLOSE;
  int slips = edit_distance(segment.start, (int)segment.length, key, (int)strlen(key));
  return (size_t)slips <= (longer + 2) / 3 ? slips : NOT_CLOSE;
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
    if (!name_matches(name, segment)) {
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
