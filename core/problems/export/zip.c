#include "core/problems/export/zip.h"

#include <string.h>

enum {
  MEMBER_SIGNATURE = 0x04034b50,
  DIRECTORY_SIGNATURE = 0x02014b50,
  END_SIGNATURE = 0x06054b50,
  VERSION_1_0 = 10,
  METHOD_STORED = 0,
  JANUARY_1_1980 = 1 << 5 | 1, /* Years since 1980, then 4 bits of month and 5 of day. */
};

/* Numbers are stored lowest byte first. */
static void add_16(Text *file, size_t value) {
  unsigned char bytes[] = {value & 0xff, (value >> 8) & 0xff};
  text_add_bytes(file, (const char *)bytes, sizeof bytes);
}

static void add_32(Text *file, size_t value) {
  add_16(file, value);
  add_16(file, value >> 16);
}

/* The remainder of a long division in binary, a bit at a time. */
static uint32_t crc32_of(const Text *contents) {
  const uint32_t polynomial = 0xedb88320;
  uint32_t remainder = UINT32_MAX;
  for (size_t i = 0; i < contents->length; i++) {
    remainder ^= (unsigned char)contents->data[i];
    for (int bit = 0; bit < 8; bit++)
      remainder = remainder & 1 ? (remainder >> 1) ^ polynomial : remainder >> 1;
  }
  return ~remainder;
}

/* The fields that a member's header and its entry in the directory share. */
static void add_description(Text *file, const ZipMember *member, uint32_t crc) {
  add_16(file, VERSION_1_0); /* Needed to extract it. */
  add_16(file, 0);           /* Flags. */
  add_16(file, METHOD_STORED);
  add_16(file, 0); /* Midnight. */
  add_16(file, JANUARY_1_1980);
  add_32(file, crc);
  add_32(file, member->contents.length); /* Its size in the zip, and then outside it. */
  add_32(file, member->contents.length);
  add_16(file, strlen(member->path));
  add_16(file, 0); /* The length of extra fields. */
}

static void add_member(Text *file, Text *directory, const ZipMember *member) {
  uint32_t crc = crc32_of(&member->contents);
  add_32(directory, DIRECTORY_SIGNATURE);
  add_16(directory, VERSION_1_0); /* That made it. */
  add_description(directory, member, crc);
  add_16(directory, 0); /* The length of a comment. */
  add_16(directory, 0); /* The disk that it starts on. */
  add_16(directory, 0); /* Internal attributes. */
  add_32(directory, 0); /* External attributes. */
  add_32(directory, file->length);
  text_add(directory, "%s", member->path);

  add_32(file, MEMBER_SIGNATURE);
  add_description(file, member, crc);
  text_add(file, "%s", member->path);
  text_add_bytes(file, member->contents.data, member->contents.length);
}

void zip_write(const ZipMember *members, size_t count, Text *file) {
  Text directory = {0};
  for (size_t i = 0; i < count; i++) add_member(file, &directory, &members[i]);
  size_t directory_offset = file->length;
  text_add_bytes(file, directory.data, directory.length);

  add_32(file, END_SIGNATURE);
  add_16(file, 0);     /* This disk. */
  add_16(file, 0);     /* The disk that the directory starts on. */
  add_16(file, count); /* The members on this disk, and then in all. */
  add_16(file, count);
  add_32(file, directory.length);
  add_32(file, directory_offset);
  add_16(file, 0); /* The length of a comment. */
  free(directory.data);
}
