/* Memory traces as text: Valgrind lackey's (" L 04a2c0,8") and Dinero's extended din ("r 4a2c0 8").
 *
 * Only data accesses are kept, and a modify becomes a load and then a store. Text that is plainly
 * no record is passed over and counted: a prompt or title above or below the records, and among
 * lackey's, whatever the traced program printed. Text may arrive in pieces of any size, and is read
 * in constant memory. */
#pragma once

#include "core/util/basics.h"
#include "core/util/error.h"

enum { TRACE_MAX_ACCESS_BYTES = 4096, TRACE_MAX_LINE_BYTES = 64 * KIB, TRACE_BATCH = 512 };

typedef struct {
  uint64_t address;
  uint32_t size_bytes; /* At least 1, and the last byte's address does not wrap. */
  bool write;
} TraceAccess;

typedef struct {
  TraceAccess *accesses;
  size_t count;
  uint64_t passed_over; /* Lines. */
} ParsedTrace;

/* A whole text at once. On success there is at least one access, and the caller frees them. */
bool trace_parse(const char *text, size_t length, ParsedTrace *trace, Error *error);

typedef enum { TRACE_UNKNOWN, TRACE_LACKEY, TRACE_DIN } TraceFormat;
typedef void TraceSink(void *context, const TraceAccess *accesses, size_t count);

/* Start from {.sink = ..., .context = ...}, feed every piece, then finish. */
typedef struct {
  TraceSink *sink;
  void *context;
  TraceFormat format;
  uint64_t lines;
  uint64_t loads, stores; /* That the sink has been given. */
  uint64_t passed_over;   /* Lines that are neither blank, comments nor records. */
  uint64_t stray_lines;   /* Those of them that may yet turn out to be damage. */
  Error first_stray;      /* Raised if they do. */
  bool after_return;      /* The last line ended in CR, so an LF now is part of that end. */
  size_t batched;
  size_t carried;
  TraceAccess batch[TRACE_BATCH];       /* Accesses that the sink has yet to see. */
  char carry[TRACE_MAX_LINE_BYTES + 1]; /* A line whose end has yet to arrive. */
} TraceReader;

bool trace_feed(TraceReader *reader, const char *text, size_t length, Error *error);
bool trace_finish(TraceReader *reader, Error *error);
