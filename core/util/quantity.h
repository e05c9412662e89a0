/* Reading quantities as people write them: "250", "32K", "1.5 MiB" or "4ms".
 *
 * Sizes come out in bytes and times in nanoseconds. K, M and G are powers of two, however they are
 * spelt, and letter case does not matter. Text that was copied from a page or a slide has no-break,
 * narrow and thin spaces in it, and each counts as a space. The decimal mark is a point, and digits
 * are not grouped: "1,000" would mean one thing in London and another in Berlin. */
#pragma once

#include "core/util/error.h"
#include "core/util/format.h"
#include <stddef.h>

typedef struct {
  double min, max;
  Unit unit;
  bool whole;
} Range;

/* Reads a string that holds one quantity and nothing else. A bare number is in the range's unit. */
bool quantity_parse(const char *text, Range range, double *value, Error *error);

/* What to tell someone who gave something else: "a time such as 4 ms". */
const char *quantity_example(Unit unit);

/* The steps of quantity_parse follow, for a quantity that is part of a longer text. */

/* Fails, saying what to write, if the text starts with a number that has a decimal comma or
 * thousands separators. Call it first: read_quantity would read "1,5" as 1. */
bool quantity_check_separators(const char *text, Error *error);

/* Returns where the quantity ends, past any no-break spaces, or NULL if there is no number. */
const char *read_quantity(const char *text, double *value, Unit *unit);

/* A number as a person of any country might write it, with a decimal comma or with thousands
 * separators. "1,500" could be either, so there are two readings, which are otherwise the same. */
typedef struct {
  double value, other_value;
} WrittenNumber;

/* Returns where the number ends, or NULL if there is none. */
const char *read_written_number(const char *text, WrittenNumber *number);

double time_unit_ns(const char *word); /* 1000 for "us", and 0 unless it is a unit of time. */

bool quantity_check_range(double value, Range range, Error *error);

/* The length in bytes of the no-break, narrow or thin space that the text starts with, or 0. */
size_t no_break_space_length(const char *text);
