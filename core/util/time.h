/* Simulated time. It is a whole number of picoseconds, so that every build adds it up alike. */
#pragma once

#include <stdint.h>

typedef int64_t Time;

#define NS ((Time)1000)
#define US (1000 * NS)
#define MS (1000 * US)
#define NEVER INT64_MAX
#define MAX_TIME_NS 3.6e12 /* An hour. */

static inline double in_ns(Time time) { return (double)time / NS; }
