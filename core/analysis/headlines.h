/* The few figures by which machines are compared. Each comes straight from a file's rows. */
#pragma once

#include "core/formats/results.h"

typedef struct {
  const char *name;                          /* "syscall_ns" */
  const char *title;                         /* "System call" */
  const char *unit;                          /* "ns" or "×" */
  double (*measure)(const Results *results); /* Not finite if the file lacks the rows. */
} Headline;

enum { HEADLINES = 10 };
extern const Headline headlines[];

double headline_round(double value); /* To three decimal places, or NAN if it is not finite. */
