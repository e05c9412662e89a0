#include "core/util/json_syntax.h"

#include "core/util/json.h"
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n\v\f"
#define PUNCTUATION "{}[]:,"

static const char *const comment_marks[] = {"//", "/*", NULL};
static const char *const curly_quotes[] = {"“", "”", "„", "‘", "’", NULL};
static const char comment_advice[] = "JSON has no comments, so remove this one";

static const char *skip_blanks(const char *at) { return at + strspn(at, BLANKS); }

/* "line 3, column 14". A column is a character, which may be several bytes of UTF-8. */
static Label place_of(const char *text, const char *at) {
  int line = 1;
  int column = 1;
  for (const char *byte = text; byte < at; byte++) {
    if (*byte == '\n') {
      line++;
      column = 1;
    } else if (!continues_character(*byte)) {
      column++;
    }
  }
  Label place;
  snprintf(place.text, sizeof place.text, "line %d, column %d", line, column);
  return place;
}

static void name_cause(const char *text, const char *at, const char *cause, Error *error) {
  error_set(error, "invalid JSON at %s: %s", place_of(text, at).text, cause);
}

const char *json_string_end(const char *quote) {
  const char *at = quote + 1;
  while (*at && *at != '"') {
    if (*at == '\\' && at[1]) at++; /* An escaped quote does not end the string. */
    at++;
  }
  return *at ? at + 1 : at;
}

void json_explain_no_object(const char *text, Error *error) {
  const char *first = skip_blanks(text);
  if (!*first)
    error_set(error, "the file is empty");
  else if (prefix_length(first, comment_marks) && strchr(first, '{'))
    name_cause(text, first, comment_advice, error);
  else
    error_set(error, "not a JSON object: it should start with {");
}

void json_explain_surplus(const char *text, const char *end, const char *surplus, Error *error) {
  const char *next = skip_blanks(end);
  if (prefix_length(next, comment_marks))
    name_cause(text, next, comment_advice, error);
  else
    error_set(error, "more JSON follows the object at %s", place_of(text, surplus).text);
}

/* To name a slip, one must know what should have come in its place. A Walk goes over the part that
 * cJSON accepted, token by token, keeping track of that, and halts on the first token that does not
 * belong. A token is a punctuation mark, a string, or a bare word such as 12 or true. */
typedef enum { EXPECT_KEY, EXPECT_COLON, EXPECT_VALUE, EXPECT_COMMA } Expectation;

typedef struct {
  const char *token;
  const char *previous;
  const char *before_previous;
  Expectation expected;
  char closers[JSON_MAX_DEPTH + 1]; /* What will close each open bracket, from index 1. */
  int depth;
} Walk;

static const char *token_end(const char *token) {
  if (*token == '"') return json_string_end(token);
  if (*token && strchr(PUNCTUATION, *token)) return token + 1;
  return token + strcspn(token, BLANKS PUNCTUATION "\"/#");
}

static bool open_bracket(Walk *walk, char closer, Expectation first) {
  if (walk->depth == JSON_MAX_DEPTH) return false;
  walk->depth++;
  walk->closers[walk->depth] = closer;
  walk->expected = first;
  return true;
}

/* A bracket closes after a value, or straight after it opened. */
static bool close_bracket(Walk *walk) {
  bool empty = *walk->previous == '{' || *walk->previous == '[';
  if (walk->expected != EXPECT_COMMA && !empty) return false;
  walk->depth--;
  walk->expected = EXPECT_COMMA;
  return true;
}

/* Notes what must follow the current token. Returns false if the token does not belong here. */
static bool accept_token(Walk *walk) {
  char first = *walk->token;
  char closer = walk->closers[walk->depth];
  if (first == closer) return close_bracket(walk);
  switch (walk->expected) {
  case EXPECT_KEY:
    if (first != '"') return false;
    walk->expected = EXPECT_COLON;
    return true;
  case EXPECT_COLON:
    if (first != ':') return false;
    walk->expected = EXPECT_VALUE;
    return true;
  case EXPECT_VALUE:
    if (first == '{') return open_bracket(walk, '}', EXPECT_KEY);
    if (first == '[') return open_bracket(walk, ']', EXPECT_VALUE);
    if (strchr(PUNCTUATION, first)) return false;
    walk->expected = EXPECT_COMMA;
    return true;
  case EXPECT_COMMA:
    if (first != ',') return false;
    walk->expected = closer == '}' ? EXPECT_KEY : EXPECT_VALUE;
    return true;
  }
  return false;
}

static Walk walk_to_fault(const char *object, const char *stop) {
  Walk walk = {.token = object, .previous = "", .before_previous = "", .expected = EXPECT_VALUE};
  for (;;) {
    const char *end = token_end(walk.token);
    bool parsed = end > walk.token && end <= stop;
    if (!parsed || !accept_token(&walk)) return walk;
    walk.before_previous = walk.previous;
    walk.previous = walk.token;
    walk.token = skip_blanks(end);
  }
}

static bool is_number(const char *token) { return *token == '-' || isdigit((unsigned char)*token); }

static bool is_quantity_with_unit(const char *token) {
  double value;
  Unit unit;
  return is_number(token) && read_quantity(token, &value, &unit) && unit != UNIT_NONE;
}

static bool is_nan_or_infinity(const char *token) {
  if (*token == '-') token++;
  for (const char *const *word = WORDS("nan", "inf", "infinity"); *word; word++) {
    size_t length = strlen(*word);
    if (strncasecmp(token, *word, length) == 0 && token_end(token) == token + length) return true;
  }
  return false;
}

/* A slip that starts at the token where the walk halted, or NULL. */
static const char *slip_at_token(const Walk *walk) {
  const char *token = walk->token;
  if (prefix_length(token, comment_marks) || *token == '#') return comment_advice;
  if (*token == '\'') return "use double quotes (\"), not single ones";
  if (prefix_length(token, curly_quotes)) return "use straight double quotes (\"), not curly ones";
  if (no_break_space_length(token)) return "use an ordinary space here, not a no-break one";

  bool bare_word = isalpha((unsigned char)*token) || *token == '_';
  bool before_colon = *skip_blanks(token_end(token)) == ':';
  bool starts_value = *token == '"' || *token == '{' || *token == '[' || is_number(token);
  switch (walk->expected) {
  case EXPECT_KEY: return bare_word && before_colon ? "a key needs double quotes" : NULL;
  case EXPECT_COLON: return starts_value ? "a colon is missing before this" : NULL;
  case EXPECT_VALUE:
    return bare_word ? "text needs double quotes, and true, false and null are in lower case"
                     : NULL;
  case EXPECT_COMMA: return starts_value ? "a comma is missing before this" : NULL;
  }
  return NULL;
}

/* Some numbers begin as good JSON, so the walk halts within them or after them: 4 ms halts on "ms",
 * and 1,5 on the 5, where it expects a key. Returns whether it named such a number. */
static bool explain_number(const char *text, const Walk *walk, Error *error) {
  const char *number = walk->token;
  if (walk->expected == EXPECT_COMMA) number = walk->previous;
  if (walk->expected == EXPECT_KEY && is_number(walk->token)) number = walk->before_previous;
  if (walk->expected == EXPECT_COLON || !is_number(number)) return false;

  Error separators;
  if (is_quantity_with_unit(number))
    name_cause(text, number, "a number with a unit needs double quotes", error);
  else if (!quantity_check_separators(number, &separators))
    name_cause(text, number, separators.message, error);
  else
    return false;
  return true;
}

void json_explain_syntax(const char *text, const char *object, const char *stop, Error *error) {
  Walk walk = walk_to_fault(object, stop);
  bool closes = *walk.token == '}' || *walk.token == ']';
  if (closes && *walk.previous == ',') {
    error_set(error, "invalid JSON: nothing follows the comma at %s",
              place_of(text, walk.previous).text);
    return;
  }
  if (walk.expected == EXPECT_VALUE && is_nan_or_infinity(walk.token)) {
    error_set(error, "invalid JSON: NaN or Infinity in place of a number at %s",
              place_of(text, walk.token).text);
    return;
  }
  if (!strchr(walk.token, '}')) {
    error_set(error, "the JSON is cut short at %s", place_of(text, stop).text);
    return;
  }
  if (explain_number(text, &walk, error)) return;
  const char *slip = slip_at_token(&walk);
  if (slip)
    name_cause(text, walk.token, slip, error);
  else
    error_set(error, "invalid JSON at %s", place_of(text, walk.token).text);
}
