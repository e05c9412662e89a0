/* Included ahead of cJSON's source. cJSON calls sscanf once, to read back a number that it has
 * printed. strtod does the same, and leaves the rest of scanf out of the embeddable script. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

static inline int scan_double(const char *text, double *number) {
  *number = strtod(text, NULL);
  return 1; /* As sscanf counts what it has read. */
}

#define sscanf(text, format, number) scan_double(text, number)
