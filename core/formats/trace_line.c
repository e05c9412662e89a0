#include "core/formats/trace_line.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { QUOTED_BYTES = 48, LONGEST_RECORD_BYTES = 48 };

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

/* The traced program and Valgrind may write to the same file. Output that lacks a newline then runs
 * into the next record, which would be lost if the line were passed over. */
static bool ends_in_record(Cursor line) {
  Cursor end = line_end(line);
  for (Cursor at = end - MIN(end - line, LONGEST_RECORD_BYTES); at < end; at++) {
    Record record;
    if (read_record(at, &record) && record.format == TRACE_LACKEY) return true;
  }
  return false;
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

OtherLine trace_line_classify(Cursor line, uint64_t number, Error *why) {
  Cursor at = skip_blanks(line);
  if (memchr(at, '\0', (size_t)(line_end(at) - at))) {
    error_set(why, "line %" PRIu64 " is not plain text: decompress the file, or save it as UTF-8",
              number);
    return LINE_FAULT;
  }
  if (is_remark(at)) return LINE_REMARK;
  if (ends_in_record(at)) {
    trace_line_refuse(at, number, "has other text before its record. Give Valgrind a --log-file",
                      why);
    return LINE_FAULT;
  }
  trace_line_refuse(at, number, why_not_a_record(at), why);
  return resembles_record(at) ? LINE_FAULT : LINE_STRAY;
}
