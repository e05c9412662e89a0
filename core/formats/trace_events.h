/* A timeline as trace-event JSON, which Perfetto opens. Each core has a track of what it did, each
 * task has a track of its states, and a flow leads from each waker to the task that it woke. */
#pragma once

#include "core/timeline/timeline.h"
#include "core/util/text.h"

/* Start from {0}, and free the text at the end. */
typedef struct {
  Text text;
  void (*write_out)(const Text *text); /* If set, it takes the text away as that grows. */
  bool started;
  int64_t flows; /* So far. */
} TraceEvents;

/* Adds the spans that have ended. In the last piece that is all of them, and it closes the file. */
void trace_events_add(void *trace_events, const Timeline *piece, bool is_last);
