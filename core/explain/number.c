#include "core/explain/number.h"

#include "core/util/text.h"
#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MAX_DIGITS = 20 }; /* Those of a 64-bit counter. */
#define MAX_CLOCK_S 1e12

/* The number that the digits in the text spell, whatever lies between them. */
static double join_digits(const char *text, size_t length) {
  double value = 0;
  int count = 0;
  for (size_t i = 0; i < length; i++) {
    if (!isdigit((unsigned char)text[i])) continue;
    value = value * 10 + (text[i] - '0');
    count++;
  }
  return count > 0 && count <= MAX_DIGITS ? value : NAN;
}

/* Whether this is digits alone, or digits in groups with one kind of mark between them. The last
 * group has three digits. Earlier ones may have two, as in India. */
static bool is_grouped(const char *text, size_t length) {
  size_t at = strspn(text, DIGITS);
  if (at >= length) return length > 0;
  char mark = text[at];
  if (at == 0 || at > 3 || text[0] == '0' || !strchr(",.' ", mark)) return false;
  size_t group = 0;
  for (; at < length; at += 1 + group) {
    group = strspn(text + at + 1, DIGITS);
    if (text[at] != mark || group < 2 || group > 3) return false;
  }
  return group == 3;
}

double read_leading_digits(const char *text) { return join_digits(text, strspn(text, DIGITS)); }

double read_digits(const char *word) {
  size_t length = 0;
  while (isdigit((unsigned char)word[length])) length++;
  return word[length] ? NAN : join_digits(word, length);
}

double read_count(const char *word) {
  size_t length = strlen(word);
  return is_grouped(word, length) ? join_digits(word, length) : NAN;
}

/* The last point or comma is the decimal mark. */
static double read_unsigned_decimal(const char *word) {
  size_t length = strlen(word);
  size_t fraction = length;
  double scale = 1;
  while (fraction > 0 && isdigit((unsigned char)word[fraction - 1])) {
    fraction--;
    scale *= 10;
  }
  if (fraction == 0) return join_digits(word, length);
  if (fraction == length || !strchr(".,", word[fraction - 1])) return NAN;
  if (!is_grouped(word, fraction - 1)) return NAN;
  return join_digits(word, length) / scale;
}

double read_decimal(const char *word) {
  return word[0] == '-' ? -read_unsigned_decimal(word + 1) : read_unsigned_decimal(word);
}

static double read_leading_decimal(const char *text, size_t length) {
  Label number = {{0}};
  if (length >= sizeof number.text) return NAN;
  memcpy(number.text, text, length);
  return read_unsigned_decimal(number.text);
}

double read_clock(const char *text) {
  if (!*text) return NAN;
  double seconds = 0;
  while (*text) {
    size_t length = strspn(text, DIGITS ".,");
    seconds = seconds * 60 + read_leading_decimal(text, length);
    if (!(seconds < MAX_CLOCK_S)) return NAN;
    text += length;
    text += strspn(text, ":hms ");
  }
  return seconds;
}

double read_abbreviated(const char *word, double base) {
  size_t length = strspn(word, DIGITS ".,");
  const char *suffix = word + length;
  if (strlen(suffix) > 1) return NAN;
  double value = read_leading_decimal(word, length);
  switch (*suffix) {
  case '\0':
  case 'b':
  case '%': return value;
  case 'k': return value * base;
  case 'm': return value * base * base;
  case 'g': return value * base * base * base;
  default: return NAN;
  }
}

bool has_digit(const char *word) { return strpbrk(word, DIGITS) != NULL; }
