#include "core/formats/trace_line.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { QUOTED_BYTES = 48, LONGEST_RECORD_BYTES = 48 };
enum { LACKEY_OPENING_BYTES = 3, LACKEY_MIN_DIGITS = 8 }; /* It prints " L %08lx,%lu". */

bool trace_line_refuse(Cursor line, uint64_t number, const char *reason, Error *error) {
  Cursor start = skip_blanks(line);
  ptrdiff_t length = line_end(start) - start;
  const char *ellipsis = length > QUOTED_BYTES ? "..." : "";
  return fail(error, "line %" PRIu64 ": \"%.*s%s\" %s", number, (int)MIN(length, QUOTED_BYTES),
              start, ellipsis, reason);
}

/* The line's ending differs from every byte of the prefix, so this never reads past it. */
bool trace_line_starts_with(Cursor line, const char *prefix) {
  for (size_t i = 0; prefix[i]; i++)
    if (line[i] != (unsigned char)prefix[i]) return false;
  return true;
}

/* Valgrind starts its messages with ==, -- or **, and lackey marks a superblock with SB. */
static bool is_remark(Cursor at) {
  static const char *const openings[] = {"#", "==", "--", "**", "SB "};
  for (size_t i = 0; i < COUNT(openings); i++)
    if (trace_line_starts_with(at, openings[i])) return true;
  return ends_line(*at);
}

/* One character, alone or before a word with a digit or a comma in it. That is a damaged record,
 * and must not pass for a title. */
static bool resembles_record(Cursor at) {
  if (!isalnum(*at)) return false;
  if (!is_blank(at[1]) && !ends_line(at[1])) return false;
  Cursor word = skip_blanks(at + 1);
  if (ends_line(*word)) return true;
  for (Cursor c = word; !isspace(*c); c++)
    if (isdigit(*c) || *c == ',') return true;
  return false;
}

static Cursor skip_hex_digits(Cursor at) {
  while (isxdigit(*at)) at++;
  return at;
}

static bool is_lackey_letter(unsigned char c) {
  return c == 'I' || c == 'L' || c == 'S' || c == 'M';
}

/* A program may well print "1 2 3" or "I think, therefore", so among lackey's records the test is
 * narrower. A damaged record has a letter and then a word with a size after its comma, or one of
 * lackey's own letters and then at least the start of an address. */
static bool resembles_lackey_record(Cursor at) {
  if (!isalpha(*at) || !resembles_record(at)) return false;
  Cursor word = skip_blanks(at + 1);
  for (Cursor c = word; !isspace(*c); c++)
    if (*c == ',' && isdigit(c[1])) return true;
  if (!is_lackey_letter(*at)) return false;
  Cursor after_digits = skip_hex_digits(word);
  return isdigit(*word) || isspace(*after_digits) || *after_digits == ',';
}

/* Whether one of lackey's letters, a whole address and a comma start anywhere before `stop`. */
static bool holds_lackey_record(Cursor line, Cursor stop) {
  for (Cursor at = line; at < stop; at++) {
    if (!is_lackey_letter(*at)) continue;
    Cursor address = skip_blanks(at + 1);
    Cursor end = skip_hex_digits(address);
    if (end - address >= LACKEY_MIN_DIGITS && *end == ',') return true;
  }
  return false;
}

/* Where the lackey record that ends a line starts, or NULL. */
static Cursor find_last_record(Cursor line, Record *record) {
  Cursor end = line_end(line);
  for (Cursor at = end - MIN(end - line, LONGEST_RECORD_BYTES); at < end; at++)
    if (!is_blank(*at) && read_record(at, record) && record->format == TRACE_LACKEY) return at;
  return NULL;
}

static bool has_lackey_layout(Cursor at) {
  static const char *const openings[] = {"I  ", " L ", " S ", " M "};
  for (size_t i = 0; i < COUNT(openings); i++) {
    if (!trace_line_starts_with(at, openings[i])) continue;
    Cursor address = at + LACKEY_OPENING_BYTES;
    return skip_hex_digits(address) - address >= LACKEY_MIN_DIGITS;
  }
  return false;
}

/* Output that lacks a newline runs into the next record. Valgrind writes each record in one piece,
 * so the record is still whole. It is trusted if it is laid out exactly as lackey prints it, and
 * if what comes before it is neither a comment nor the remains of another record. */
bool trace_line_recover(Cursor line, Record *record) {
  Cursor first = skip_blanks(line);
  Cursor letter = find_last_record(first, record);
  if (!letter || letter == first) return false;
  Cursor start = record->kind == RECORD_FETCH ? letter : letter - 1;
  if (!has_lackey_layout(start) || *first == '#') return false;
  return !resembles_lackey_record(first) && !holds_lackey_record(first, start);
}

static const char *why_not_a_record(Cursor at) {
  bool one_character = is_blank(at[1]);
  int first = tolower(*at);
  if (one_character && isdigit(first))
    return "looks like traditional din, which has no sizes. Write extended din: \"r 4a2c0 8\"";
  if (one_character && (first == 'c' || first == 'v'))
    return "is a copy-back or an invalidation, which replay does not model";
  return "is neither a lackey record (\" L 04a2c0,8\") nor extended din (\"r 4a2c0 8\")";
}

OtherLine trace_line_classify(Cursor line, uint64_t number, TraceFormat format, Error *why) {
  Cursor at = skip_blanks(line);
  Cursor end = line_end(at);
  if (memchr(at, '\0', (size_t)(end - at))) {
    error_set(why, "line %" PRIu64 " is not plain text: decompress the file, or save it as UTF-8",
              number);
    return LINE_FAULT;
  }
  if (is_remark(at)) return LINE_REMARK;
  Record record;
  if (find_last_record(at, &record) || holds_lackey_record(at, end)) {
    trace_line_refuse(at, number, "has a record mixed with other text. Give Valgrind a --log-file",
                      why);
    return LINE_FAULT;
  }
  trace_line_refuse(at, number, why_not_a_record(at), why);
  bool damaged = format == TRACE_LACKEY ? resembles_lackey_record(at) : resembles_record(at);
  return damaged ? LINE_FAULT : LINE_STRAY;
}
