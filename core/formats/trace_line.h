/* One line of a memory trace, for trace.c.
 *
 * Every line that is scanned ends in CR or LF, so no loop here needs a bound. A trace has millions
 * of lines, so what reads a record is inline. What explains any other line is in trace_line.c. */
#pragma once

#include "core/formats/trace.h"

typedef const unsigned char *Cursor;

/* A fetch reads an instruction. A modify loads from an address and then stores to it. */
typedef enum { RECORD_NONE, RECORD_FETCH, RECORD_LOAD, RECORD_STORE, RECORD_MODIFY } RecordKind;

typedef struct {
  TraceFormat format;
  RecordKind kind;
  uint64_t address;
  uint64_t size_bytes;
} Record;

static inline bool ends_line(unsigned char c) { return c == '\n' || c == '\r'; }
static inline bool is_blank(unsigned char c) { return c == ' ' || c == '\t'; }

/* In ASCII, a capital differs from its small letter by this one bit. */
static inline unsigned char lower_case(unsigned char letter) { return letter | 0x20; }

static inline Cursor skip_blanks(Cursor at) {
  while (is_blank(*at)) at++;
  return at;
}

static inline Cursor line_end(Cursor at) {
  while (!ends_line(*at)) at++;
  return at;
}

/* The value of a hexadecimal digit, or a huge number for any other character. Testing for a digit
 * and then for a letter would be a branch that random addresses mispredict, so this is a table. It
 * holds one more than each value, and the zero for the other characters wraps round. */
static inline unsigned digit_value(unsigned char c) {
  static const uint8_t one_more[256] = {
      ['0'] = 1,  ['1'] = 2,  ['2'] = 3,  ['3'] = 4,  ['4'] = 5,  ['5'] = 6,
      ['6'] = 7,  ['7'] = 8,  ['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12,
      ['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16, ['A'] = 11, ['B'] = 12,
      ['C'] = 13, ['D'] = 14, ['E'] = 15, ['F'] = 16};
  return one_more[c] - 1U;
}

/* Returns where the number ends, or NULL if it has no digits, or more than 64 bits could hold. */
static inline Cursor read_number(Cursor at, unsigned base, uint64_t *number) {
  enum { MAX_DIGITS = 16 };
  if (base == 16 && at[0] == '0' && lower_case(at[1]) == 'x') at += 2;
  Cursor start = at;
  uint64_t value = 0;
  while (digit_value(*at) < base) {
    value = value * base + digit_value(*at);
    at++;
  }
  *number = value;
  if (at == start || at - start > MAX_DIGITS) return NULL;
  return at;
}

/* Din's "m" is a miscellaneous read, not a modify. */
static inline RecordKind record_kind(TraceFormat format, unsigned char letter) {
  static const uint8_t kinds[][256] = {
      [TRACE_LACKEY] =
          {['i'] = RECORD_FETCH, ['l'] = RECORD_LOAD, ['s'] = RECORD_STORE, ['m'] = RECORD_MODIFY},
      [TRACE_DIN] =
          {['i'] = RECORD_FETCH, ['r'] = RECORD_LOAD, ['w'] = RECORD_STORE, ['m'] = RECORD_LOAD},
  };
  return kinds[format][lower_case(letter)];
}

/* Din allows any words after a record. After one of lackey's, words that are not a # comment are
 * the traced program's output cutting in, and the record cannot be trusted. */
static inline Cursor end_of_record_line(Cursor after_record, TraceFormat format) {
  if (ends_line(*after_record)) return after_record;
  Cursor rest = skip_blanks(after_record);
  bool din_comment = format == TRACE_DIN && rest > after_record;
  if (ends_line(*rest) || *rest == '#' || din_comment) return line_end(rest);
  return NULL;
}

/* A record is a letter, a hexadecimal address and a size. What follows the address tells the
 * formats apart: lackey has a comma and a decimal size, and din has a blank and a hexadecimal one.
 * Returns the end of the line, or NULL if the line is not a record. */
static inline Cursor read_record(Cursor line, Record *record) {
  Cursor at = skip_blanks(line);
  unsigned char letter = *at;
  if (letter < 'A' || !is_blank(at[1])) return NULL;

  at = read_number(skip_blanks(at + 2), 16, &record->address);
  if (!at) return NULL;
  if (*at == ',') {
    record->format = TRACE_LACKEY;
    at = read_number(skip_blanks(at + 1), 10, &record->size_bytes);
  } else {
    record->format = TRACE_DIN;
    at = read_number(skip_blanks(at), 16, &record->size_bytes);
  }
  record->kind = record_kind(record->format, letter);
  if (!at || record->kind == RECORD_NONE) return NULL;
  return end_of_record_line(at, record->format);
}

/* What a line that is not a record turns out to be. */
typedef enum {
  LINE_REMARK, /* Blank, a comment, or one of Valgrind's own messages. */
  LINE_STRAY,  /* Other text, such as a title or the traced program's own output. */
  LINE_FAULT,  /* A damaged record, or not text at all. */
} OtherLine;

/* `format` is that of the records above. Unless the line is a remark, `why` is set to a message
 * that quotes it. */
OtherLine trace_line_classify(Cursor line, uint64_t number, TraceFormat format, Error *why);

/* Finds the lackey record at the end of a line that the traced program's output began. */
bool trace_line_recover(Cursor line, Record *record);

/* Fails with the line's number, its first words and the reason. */
bool trace_line_refuse(Cursor line, uint64_t number, const char *reason, Error *error);

bool trace_line_starts_with(Cursor line, const char *prefix);
