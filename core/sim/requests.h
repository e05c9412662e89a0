/* Requests that arrive from outside the machine at random times, and the replies to them.
 *
 * A reply answers the oldest open request. So no queue of arrival times is kept: the replies draw
 * the same random numbers again, some way behind the arrivals. */
#pragma once

#include "core/util/random.h"
#include "core/util/time.h"

typedef struct {
  uint64_t random;
  Time time;      /* Of the latest that was drawn. */
  uint64_t count; /* That have happened. */
} RequestStream;

typedef struct {
  RequestStream arrivals, replies;
} Requests;

static inline Time random_time(uint64_t *random, Time mean) {
  return (Time)(random_exponential(random) * (double)mean);
}

static inline Time stream_next_arrival(RequestStream *stream, Time mean_gap) {
  stream->time += random_time(&stream->random, mean_gap);
  return stream->time;
}
