#include "core/formats/trace.h"

#include "core/formats/trace_line.h"
#include "core/util/text.h"
#include <inttypes.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
enum { MAX_STRAY_LINES = 100 };

static bool refuse_long_line(uint64_t number, Error *error) {
  return fail(error, "line %" PRIu64 " is longer than the limit of %s", number,
              format_bytes(TRACE_MAX_LINE_BYTES).text);
}

static bool refuse_first_stray(const TraceReader *reader, Error *error) {
  *error = reader->first_stray;
  return false;
}

/* Valgrind shares standard error with the program that it traces, so stray lines among lackey's
 * records are to be expected. Elsewhere, one may be a title above the records or a prompt below
 * them, and does no harm. Between two of din's records it means that the trace is damaged. Which it
 * is cannot be known until later lines arrive, so the complaint about the first is kept until then.
 */
static bool pass_over(TraceReader *reader, Cursor line, Error *error) {
  Error why;
  OtherLine kind = trace_line_classify(line, reader->lines, reader->format, &why);
  if (kind == LINE_REMARK) return true;
  if (kind == LINE_FAULT) {
    *error = why;
    return false;
  }
  reader->passed_over++;
  if (reader->format == TRACE_LACKEY) return true;
  if (reader->stray_lines == 0) reader->first_stray = why;
  reader->stray_lines++;
  if (reader->stray_lines > MAX_STRAY_LINES) return refuse_first_stray(reader, error);
  return true;
}

/* The first record settles the format, and shows that what came before it was a title. Every later
 * record must have that format, and follow no stray line. */
static inline bool check_context(TraceReader *reader, TraceFormat format, Cursor line,
                                 Error *error) {
  if (format == reader->format && reader->stray_lines == 0) return true;
  if (reader->format == TRACE_UNKNOWN) {
    reader->format = format;
    reader->stray_lines = 0;
    return true;
  }
  if (reader->stray_lines > 0) return refuse_first_stray(reader, error);
  return trace_line_refuse(line, reader->lines, "is not in the format of the records above it",
                           error);
}

/* Loads and stores come mixed at random. Counted here, in one tight loop, they need no branch. */
static void count_batch(TraceReader *reader) {
  size_t stores = 0;
  for (size_t i = 0; i < reader->batched; i++)
    if (reader->batch[i].write) stores++;
  reader->stores += stores;
  reader->loads += reader->batched - stores;
}

/* Accesses go to the sink in batches, which spares a call through a pointer for each. */
static void flush(TraceReader *reader) {
  count_batch(reader);
  if (reader->batched > 0) reader->sink(reader->context, reader->batch, reader->batched);
  reader->batched = 0;
}

static inline void emit(TraceReader *reader, const Record *record, bool write) {
  reader->batch[reader->batched] = (TraceAccess){
      .address = record->address, .size_bytes = (uint32_t)record->size_bytes, .write = write};
  reader->batched++;
  if (reader->batched == TRACE_BATCH) flush(reader);
}

static inline bool accept_record(TraceReader *reader, const Record *record, Cursor line,
                                 Error *error) {
  if (!check_context(reader, record->format, line, error)) return false;
  if (record->kind == RECORD_FETCH) return true;

  _Static_assert(TRACE_MAX_ACCESS_BYTES == 4096, "the message names it");
  if (record->size_bytes < 1 || record->size_bytes > TRACE_MAX_ACCESS_BYTES)
    return trace_line_refuse(line, reader->lines, "must have a size from 1 to 4,096 bytes", error);
  uint64_t last_byte = record->address + (record->size_bytes - 1);
  if (last_byte < record->address)
    return trace_line_refuse(line, reader->lines, "runs past the last 64-bit address", error);

  emit(reader, record, record->kind == RECORD_STORE);
  if (record->kind == RECORD_MODIFY) emit(reader, record, true);
  return true;
}

static bool read_other_line(TraceReader *reader, Cursor line, Error *error) {
  Record record;
  if (trace_line_recover(line, &record)) return accept_record(reader, &record, line, error);
  return pass_over(reader, line, error);
}

/* Reads whole lines: the byte before `stop` ends one. */
static bool read_lines(TraceReader *reader, Cursor line, Cursor stop, Error *error) {
  if (line < stop && reader->lines == 0 && trace_line_starts_with(line, BYTE_ORDER_MARK))
    line += strlen(BYTE_ORDER_MARK);
  while (line < stop) {
    if (reader->after_return && *line == '\n') { /* The second half of a CR LF. */
      reader->after_return = false;
      line++;
      continue;
    }
    Record record = {0};
    Cursor record_end = read_record(line, &record);
    Cursor end = record_end ? record_end : line_end(line);
    reader->after_return = *end == '\r';
    reader->lines++;
    if (end - line > TRACE_MAX_LINE_BYTES) return refuse_long_line(reader->lines, error);
    if (record_end) {
      if (!accept_record(reader, &record, line, error)) return false;
    } else {
      if (!read_other_line(reader, line, error)) return false;
    }
    line = end + 1;
  }
  return true;
}

static bool carry(TraceReader *reader, Cursor from, Cursor to, Error *error) {
  size_t length = (size_t)(to - from);
  if (reader->carried + length > TRACE_MAX_LINE_BYTES)
    return refuse_long_line(reader->lines + 1, error);
  memcpy(reader->carry + reader->carried, from, length);
  reader->carried += length;
  return true;
}

static bool read_carried_line(TraceReader *reader, char ending, Error *error) {
  Cursor line = (Cursor)reader->carry;
  size_t length = reader->carried;
  reader->carry[length] = ending;
  reader->carried = 0;
  return read_lines(reader, line, line + length + 1, error);
}

/* A piece of text may begin and end in the middle of a line. Its whole lines are read where they
 * lie. What follows the last of them is carried over, and is completed by the next piece. */
bool trace_feed(TraceReader *reader, const char *text, size_t length, Error *error) {
  Cursor at = (Cursor)text;
  Cursor stop = at + length;
  Cursor unfinished = stop;
  while (unfinished > at && !ends_line(unfinished[-1])) unfinished--;

  bool has_line_ending = unfinished > at;
  if (has_line_ending && reader->carried > 0) {
    Cursor end = line_end(at);
    if (!carry(reader, at, end, error)) return false;
    if (!read_carried_line(reader, (char)*end, error)) return false;
    at = end + 1;
  }
  if (!read_lines(reader, at, unfinished, error)) return false;
  return carry(reader, unfinished, stop, error);
}

bool trace_finish(TraceReader *reader, Error *error) {
  if (reader->carried > 0 && !read_carried_line(reader, '\n', error)) return false;
  flush(reader);
  if (reader->loads + reader->stores > 0) return true;
  if (reader->format == TRACE_UNKNOWN && reader->stray_lines > 0)
    return refuse_first_stray(reader, error);
  return fail(error, "the trace has no loads or stores (lackey needs --trace-mem=yes)");
}

static void collect(void *context, const TraceAccess *accesses, size_t count) {
  ParsedTrace *trace = context;
  for (size_t i = 0; i < count; i++) APPEND(trace->accesses, trace->count, accesses[i]);
}

bool trace_parse(const char *text, size_t length, ParsedTrace *trace, Error *error) {
  *trace = (ParsedTrace){0};
  TraceReader *reader = allocate(1, sizeof *reader); /* Too large for WebAssembly's stack. */
  reader->sink = collect;
  reader->context = trace;
  bool ok = trace_feed(reader, text, length, error) && trace_finish(reader, error);
  trace->passed_over = reader->passed_over;
  free(reader);
  if (!ok) {
    free(trace->accesses);
    *trace = (ParsedTrace){0};
  }
  return ok;
}
