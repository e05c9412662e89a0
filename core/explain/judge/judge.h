/* The third stage: what all the evidence about one run supports, and no more.
 *
 * A wrong cause or a wrong all-clear is worse than none. So the rules look first for other causes
 * that also make switches, and blame hand-offs only if those fit the numbers. Where the evidence
 * has a gap that could hide the answer, the verdict is that it cannot tell.
 *
 * The rules see figures and never tools, so one load gets one finding from any tool that shows it.
 * docs/explain.md lists them. */
#pragma once

#include "core/explain/link.h"
#include "core/explain/observation.h"
#include "core/explain/price.h"

typedef enum {
  LEVEL_NORMAL,
  LEVEL_LOOK,  /* Worth a look, on evidence other than a high count. */
  LEVEL_LIMIT, /* Something that the figures cannot show. */
} Level;

typedef struct {
  const char *kind;
  Level level;
  bool leaves_open;    /* It keeps the verdict from being an all-clear. */
  const char *title;   /* A whole sentence, without its full stop. */
  const char *command; /* What to run next, or NULL. */
  Link link;           /* A scene that shows the same thing, if it has a name. */
  char text[640];
} Finding;

typedef struct {
  Finding *items; /* Those worth a look come first, and limits last. The caller frees it. */
  size_t count;
} Findings;

Findings judge_run(const Observation *run, const Price *price);

typedef enum { OUTCOME_LOOK, OUTCOME_UNKNOWN, OUTCOME_NORMAL } Outcome;

typedef struct {
  Outcome outcome;
  const Finding *reason;
} Verdict;

Verdict verdict_of(const Findings *findings);
