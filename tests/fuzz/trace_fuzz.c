/* A trace gives the same accesses, or is refused, however its text is cut into pieces. */
#include "core/formats/trace.h"
#include <assert.h>
#include <string.h>

typedef struct {
  TraceAccess *accesses;
  size_t count, seen;
} Expected;

static void compare(void *context, const TraceAccess *accesses, size_t count) {
  Expected *expected = context;
  for (const TraceAccess *access = accesses; access < accesses + count; access++) {
    assert(access->size_bytes >= 1 && access->size_bytes <= TRACE_MAX_ACCESS_BYTES);
    assert(access->address + (access->size_bytes - 1) >= access->address);
    if (!expected->accesses) continue;
    const TraceAccess *whole = &expected->accesses[expected->seen++];
    assert(access->address == whole->address && access->size_bytes == whole->size_bytes &&
           access->write == whole->write);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const char *text = (const char *)data;
  ParsedTrace whole;
  Error whole_error, error;
  bool whole_ok = trace_parse(text, size, &whole, &whole_error);
  Expected expected = {.accesses = whole.accesses, .count = whole.count};

  TraceReader reader = {.sink = compare, .context = &expected};
  bool ok = true;
  for (size_t at = 0, piece = size % 23 + 1; ok && at < size; at += piece)
    ok = trace_feed(&reader, text + at, MIN(piece, size - at), &error);
  ok = ok && trace_finish(&reader, &error);

  assert(ok == whole_ok);
  assert(ok ? expected.seen == expected.count : strcmp(error.message, whole_error.message) == 0);
  assert(!ok || reader.passed_over == whole.passed_over);
  free(expected.accesses);
  return 0;
}
