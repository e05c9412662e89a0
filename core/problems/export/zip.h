/* The simplest zip file: its members are stored as they are, with no compression.
 *
 * Each member follows a header of its own. Then comes a directory, which repeats the headers and
 * says where each one is, and last a record that says where the directory is. PKWARE's APPNOTE.TXT
 * is the reference. Every member has the same date, so the same contents give the same bytes. */
#pragma once

#include "core/util/text.h"

typedef struct {
  const char *path;
  Text contents;
} ZipMember;

/* `file` must start empty, and the whole must come to less than 4 GiB. */
void zip_write(const ZipMember *members, size_t count, Text *file);
