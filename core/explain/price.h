/* What one switch costs, as a range: a count cannot say which kind of switch it counted.
 *
 * The low end is a hand-off between threads on one core. The high end also wakes an idle core.
 * Neither holds cache refill, which depends on the program. */
#pragma once

#include "core/formats/results.h"

typedef struct {
  double low_ns;
  double high_ns;   /* NAN if the machine had no idle core to wake. */
  bool measured;    /* Otherwise assumed. */
  char origin[256]; /* "assumed, from the textbook preset" */
} Price;

/* From the results if they hold undisturbed round trips, or else from the preset. Either may be
 * NULL. */
bool price_find(const Results *results, const char *preset, Price *price, Error *error);
