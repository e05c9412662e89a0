#include "core/util/quantity.h"

#include "core/util/text.h"
#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

/* Spaces, numbers and units. */

size_t no_break_space_length(const char *text) {
  static const char *const spaces[] = {
      "\u00a0", /* No-break. */
      "\u2007", /* As wide as a digit. */
      "\u2009", /* Thin. */
      "\u200a", /* Hair. */
      "\u202f", /* Narrow no-break. */
      NULL,
  };
  return prefix_length(text, spaces);
}

static size_t any_space_length(const char *text) {
  return *text == ' ' ? 1 : no_break_space_length(text);
}

static const char *skip_spaces(const char *text) {
  while (any_space_length(text)) text += any_space_length(text);
  return text;
}

typedef struct {
  const char *name;
  Unit unit;
  double scale;
} Suffix;

static const Suffix suffixes[] = {
    {"ns", UNIT_NS, 1},
    {"us", UNIT_NS, 1e3},
    {"\u00b5s", UNIT_NS, 1e3}, /* The micro sign. */
    {"\u03bcs", UNIT_NS, 1e3}, /* The Greek letter mu, which looks the same. */
    {"ms", UNIT_NS, 1e6},
    {"s", UNIT_NS, 1e9},
    {"b", UNIT_BYTES, 1},
    {"k", UNIT_BYTES, KIB},
    {"kb", UNIT_BYTES, KIB},
    {"kib", UNIT_BYTES, KIB},
    {"m", UNIT_BYTES, MIB},
    {"mb", UNIT_BYTES, MIB},
    {"mib", UNIT_BYTES, MIB},
    {"g", UNIT_BYTES, 1024.0 * MIB},
    {"gb", UNIT_BYTES, 1024.0 * MIB},
    {"gib", UNIT_BYTES, 1024.0 * MIB},
};

/* Finds the unit that follows a number as a whole word, and moves `at` past it. */
static const Suffix *read_suffix(const char **at) {
  const char *word = skip_spaces(*at);
  for (size_t i = 0; i < COUNT(suffixes); i++) {
    size_t length = strlen(suffixes[i].name);
    if (strncasecmp(word, suffixes[i].name, length) != 0) continue;
    if (isalnum((unsigned char)word[length])) continue;
    *at = word + length;
    return &suffixes[i];
  }
  return NULL;
}

double time_unit_ns(const char *word) {
  const Suffix *suffix = read_suffix(&word);
  return suffix && suffix->unit == UNIT_NS && *word == '\0' ? suffix->scale : 0;
}

const char *read_quantity(const char *text, double *value, Unit *unit) {
  const char *start = skip_spaces(text);
  char *after_number;
  *value = strtod(start, &after_number);
  *unit = UNIT_NONE;
  if (after_number == start) return NULL;

  const char *end = after_number;
  const Suffix *suffix = read_suffix(&end);
  if (suffix) {
    *value *= suffix->scale;
    *unit = suffix->unit;
  }
  if (!isfinite(*value)) return NULL;
  while (no_break_space_length(end)) end += no_break_space_length(end);
  return end;
}

/* Decimal commas and thousands separators. */

/* A number as someone wrote it: runs of digits, with a mark between each run and the next. */
typedef struct {
  Text plain;      /* The same number with no separators, and a point for its decimal mark. */
  const char *end; /* Where it ends in the text. */
  int separators;  /* How many marks stand between thousands. */
  char separator;  /* The first byte of that mark. */
  bool decimal_comma;
} Numeral;

enum { GROUP_DIGITS = 3 };

static size_t count_digits(const char *text) { return strspn(text, "0123456789"); }

static void copy_digits(Numeral *numeral) {
  size_t digits = count_digits(numeral->end);
  text_add_bytes(&numeral->plain, numeral->end, digits);
  numeral->end += digits;
}

/* The length of the thousands separator that the text starts with, or 0. One is followed by exactly
 * three digits, and a number keeps to one kind. A point is a decimal point, as in 1.000, unless
 * another mark comes after it, as in 1.000.000 or 1.000,5. */
static size_t separator_length(const Numeral *numeral) {
  const char *at = numeral->end;
  size_t length = any_space_length(at);
  if (length == 0) length = prefix_length(at, WORDS(",", ".", "'", "’", "_"));
  if (length == 0 || count_digits(at + length) != GROUP_DIGITS) return 0;
  if (numeral->separators > 0) return *at == numeral->separator ? length : 0;

  const char *next = at + length + GROUP_DIGITS;
  bool another_mark = (*next == '.' || *next == ',') && count_digits(next + 1) > 0;
  if (*at == '.' && !another_mark) return 0;
  return length;
}

static Numeral read_numeral(const char *text) {
  Numeral numeral = {.end = text};
  if (*text == '-' || *text == '+') {
    text_add_bytes(&numeral.plain, text, 1);
    numeral.end++;
  }
  size_t leading_digits = count_digits(numeral.end);
  if (leading_digits == 0) return numeral;
  bool may_be_grouped = leading_digits <= GROUP_DIGITS && *numeral.end != '0';
  copy_digits(&numeral);

  while (may_be_grouped && separator_length(&numeral)) {
    numeral.separator = *numeral.end;
    numeral.end += separator_length(&numeral);
    numeral.separators++;
    copy_digits(&numeral);
  }

  char mark = *numeral.end;
  if ((mark == '.' || mark == ',') && count_digits(numeral.end + 1) > 0) {
    numeral.decimal_comma = mark == ',';
    text_add(&numeral.plain, ".");
    numeral.end++;
    copy_digits(&numeral);
  }
  return numeral;
}

/* A lone comma before three digits could be either mark. */
static bool is_ambiguous(const Numeral *numeral) {
  return numeral->separators == 1 && numeral->separator == ',' && !strchr(numeral->plain.data, '.');
}

static double with_decimal_comma(const Numeral *ambiguous) {
  return strtod(ambiguous->plain.data, NULL) / 1000;
}

const char *read_written_number(const char *text, WrittenNumber *number) {
  char *after_number;
  number->value = strtod(text, &after_number);
  const char *end = after_number;
  Numeral numeral = read_numeral(text);
  if (numeral.separators > 0 || numeral.decimal_comma) {
    number->value = strtod(numeral.plain.data, NULL);
    end = numeral.end;
  }
  number->other_value = is_ambiguous(&numeral) ? with_decimal_comma(&numeral) : number->value;
  free(numeral.plain.data);
  return end > text ? end : NULL;
}

static bool fail_on_marks(const char *start, const Numeral *numeral, Error *error) {
  enum { MAX_QUOTED = 40 };
  const char *end = numeral->end;
  read_suffix(&end);
  int length = (int)MIN(end - start, MAX_QUOTED);
  int unit_length = (int)MIN(end - numeral->end, MAX_QUOTED);
  const char *unit = numeral->end;
  const char *plain = numeral->plain.data;

  if (numeral->separators == 0)
    return fail(error, "\"%.*s\" has a decimal comma: write %.40s%.*s", length, start, plain,
                unit_length, unit);
  if (!is_ambiguous(numeral))
    return fail(error, "\"%.*s\" has a thousands separator: write %.40s%.*s", length, start, plain,
                unit_length, unit);
  double as_decimal = with_decimal_comma(numeral);
  return fail(error,
              "\"%.*s\" has a thousands separator or a decimal comma: write %s%.*s or %g%.*s",
              length, start, plain, unit_length, unit, as_decimal, unit_length, unit);
}

bool quantity_check_separators(const char *text, Error *error) {
  const char *start = skip_spaces(text);
  Numeral numeral = read_numeral(start);
  bool ok = true;
  if (numeral.separators > 0 || numeral.decimal_comma) ok = fail_on_marks(start, &numeral, error);
  free(numeral.plain.data);
  return ok;
}

/* Ranges. */

/* Rounded as usual, a value just past a limit would look like the limit itself. The message adds
 * digits until it does not. */
static bool fail_out_of_range(double value, Range range, Error *error) {
  for (int digits = USUAL_DIGITS;; digits++) {
    Label min = format_with_digits(range.min, range.unit, digits);
    Label max = format_with_digits(range.max, range.unit, digits);
    Label given = format_with_digits(value, range.unit, digits);
    bool distinct = strcmp(given.text, min.text) != 0 && strcmp(given.text, max.text) != 0;
    if (distinct || digits == EXACT_DIGITS)
      return fail(error, "must be from %s to %s, not %s", min.text, max.text, given.text);
  }
}

bool quantity_check_range(double value, Range range, Error *error) {
  bool within = value >= range.min && value <= range.max; /* False for NaN. */
  if (!within) return fail_out_of_range(value, range, error);
  if (range.whole && value != floor(value))
    return fail(error, "%.16g is not a whole number", value);
  return true;
}

const char *quantity_example(Unit unit) {
  switch (unit) {
  case UNIT_BYTES: return "a size such as 32 KiB";
  case UNIT_NS: return "a time such as 4 ms";
  default: return "a number";
  }
}

bool quantity_parse(const char *text, Range range, double *value, Error *error) {
  if (!quantity_check_separators(text, error)) return false;
  double number;
  Unit unit;
  const char *end = read_quantity(text, &number, &unit);
  bool read_all = end && *skip_spaces(end) == '\0';
  bool unit_fits = unit == UNIT_NONE || unit == range.unit;
  if (!read_all || !unit_fits)
    return fail(error, "\"%.40s\" is not %s", text, quantity_example(range.unit));
  if (!quantity_check_range(number, range, error)) return false;
  *value = number;
  return true;
}
