/* Addresses, page numbers and frame numbers, as people copy them from a book or an exam.
 *
 * A number is decimal, hexadecimal (0x1a3f or 1A3Fh) or binary (0b0110), and may have underscores
 * between its digits. Spaces, commas, semicolons or new lines part the members of a list, and an
 * ellipsis carries on in equal steps: "100, 104, ..., 136". */
#pragma once

#include "core/util/error.h"
#include "core/workload/paging.h"

#define LIST_SEPARATORS " \t\r\n,;[]"

typedef struct {
  uint64_t value;
  bool hex;
} Literal;

/* Each moves `*at` past what it reads. */
bool literal_read(const char **at, Literal *literal, Error *error);

/* Reads up to the end of the text, a closing bracket, or one of the words in `ends`. The caller
 * frees the list's addresses, even after a failure. */
bool address_list_read(const char **at, const char *const *ends, AddressList *list, Error *error);
