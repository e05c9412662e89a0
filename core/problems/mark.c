#include "core/problems/mark.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_TYPED_BYTES = 100, ECHOED_DIGITS = 12 };

/* A mark does not hang on how a decimal fraction happens to round in binary. */
#define ROUNDING 1e-12
#define CLOSE_SHARE 0.1

/* What was typed, with plain spaces and a plain minus sign, and with no spaces around it. */
static char *tidy(const char *typed) {
  Text text = {0};
  while (*typed) {
    size_t space = *typed == '\t' ? 1 : no_break_space_length(typed);
    size_t minus = prefix_length(typed, WORDS("−", "–"));
    char plain = *typed;
    if (space > 0) plain = ' ';
    if (minus > 0) plain = '-';
    if (plain != ' ' || text.length > 0) text_add_bytes(&text, &plain, 1);
    typed += MAX(1, space + minus);
  }
  while (text.length > 0 && strchr(" .", text.data[text.length - 1])) {
    text.length--;
    text.data[text.length] = '\0';
  }
  return text_take(&text);
}

/* Addresses are often worked out in binary. */
static const char *read_number(const char *text, WrittenNumber *number) {
  if (strncasecmp(text, "0b", 2) != 0 || strspn(text + 2, "01") == 0)
    return read_written_number(text, number);
  char *end;
  number->value = (double)strtoull(text + 2, &end, 2);
  number->other_value = number->value;
  return end;
}

/* The nanoseconds in the unit of time that this word names, or 0. */
static double ns_in(const char *word) {
  static const struct {
    const char *name;
    double ns;
  } spelt_out[] = {
      {"nanoseconds", 1},    {"nsecs", 1},   {"microseconds", 1e3}, {"usecs", 1e3},
      {"milliseconds", 1e6}, {"msecs", 1e6}, {"seconds", 1e9},      {"secs", 1e9},
  };
  for (size_t i = 0; i < COUNT(spelt_out); i++) {
    size_t singular_length = strlen(spelt_out[i].name) - 1;
    if (strncasecmp(word, spelt_out[i].name, MAX(strlen(word), singular_length)) == 0)
      return spelt_out[i].ns;
  }
  return time_unit_ns(word);
}

/* What one of the student's units is in the key's, or 0 if it measures something else. With no
 * unit, it is the key's. A noun may be cut short, so that "1 miss" counts misses. */
static double scale_of(const char *word, const AnswerKey *key) {
  if (!*word) return 1;
  double key_ns = time_unit_ns(key->unit.text);
  if (key_ns > 0) return ns_in(word) / key_ns;
  if (strcmp(key->unit.text, "%") == 0)
    return find_word(WORDS("%", "percent", "per cent"), word) >= 0 ? 1 : 0;
  const size_t shortest_noun = 3;
  return strncasecmp(word, key->unit.text, MAX(strlen(word), shortest_noun)) == 0 ? 1 : 0;
}

static bool is_right(double value, const AnswerKey *key) {
  return fabs(value - key->value) <= key->tolerance + ROUNDING * fabs(key->value);
}

static Mark ask_again(const AnswerKey *key, Text *verdict) {
  const char *unit = key->unit.text;
  if (time_unit_ns(unit) > 0)
    text_add(verdict, "Give a time with its unit: ns, µs, ms or s.");
  else if (strcmp(unit, "%") == 0)
    text_add(verdict, "Give a percentage, as one number.");
  else
    text_add(verdict, "Give one number%s%s.", *unit ? " of " : "", unit);
  return MARK_UNREAD;
}

/* The verdict repeats the answer as it was understood, so that a slip of the unit shows. */
static void add_understood(Text *verdict, double value, const AnswerKey *key) {
  const char *unit = key->unit.text;
  if (time_unit_ns(unit) > 0) {
    text_add(verdict, "%s",
             format_with_digits(value * time_unit_ns(unit), UNIT_NS, ECHOED_DIGITS).text);
    return;
  }
  text_add(verdict, "%s", format_with_digits(value, UNIT_NONE, ECHOED_DIGITS).text);
  if (strcmp(unit, "%") == 0) text_add(verdict, "%%");
}

static Mark give_verdict(double value, const AnswerKey *key, Text *verdict) {
  if (!is_right(value, key)) {
    bool is_close = fabs(value - key->value) <= CLOSE_SHARE * fabs(key->value);
    text_add(verdict, is_close ? "Close, but not right: " : "Not right: ");
    add_understood(verdict, value, key);
    text_add(verdict, " is too %s.", value < key->value ? "low" : "high");
    return MARK_WRONG;
  }
  if (key->tolerance_share > 0)
    text_add(verdict, "Right, to within %g%%.", 100 * key->tolerance_share);
  else
    text_add(verdict, "Right.");
  return MARK_RIGHT;
}

static Mark mark_tidied(const AnswerKey *key, const char *text, Text *verdict) {
  WrittenNumber number;
  const char *end = read_number(text, &number);
  if (!end) return ask_again(key, verdict);
  const char *word = end + strspn(end, " ");
  double scale = scale_of(word, key);
  if (scale == 0) return ask_again(key, verdict);

  /* The two readings of "1,500" are a thousand times apart, so the right one is what was meant. */
  double value = scale * number.value;
  if (is_right(scale * number.other_value, key)) value = scale * number.other_value;
  if (!isfinite(value)) return ask_again(key, verdict);

  /* Nanoseconds are the simulator's unit, and seldom the one that a student has left out. */
  bool lacks_unit = !*word && value != 0 && time_unit_ns(key->unit.text) == 1;
  if (lacks_unit && !is_right(value, key)) return ask_again(key, verdict);
  return give_verdict(value, key, verdict);
}

Mark mark_answer(const AnswerKey *key, const char *typed, Text *verdict) {
  if (strlen(typed) > MAX_TYPED_BYTES) return ask_again(key, verdict);
  char *text = tidy(typed);
  Mark mark = mark_tidied(key, text, verdict);
  free(text);
  return mark;
}
