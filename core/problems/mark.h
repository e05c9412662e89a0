/* Marking an answer as a student types it: "4,5 µs", "0.0045ms", "9 misses", "12.5 %" or "0x2a". */
#pragma once

#include "core/scene/answer.h"

typedef enum {
  MARK_RIGHT,
  MARK_WRONG,
  MARK_UNREAD, /* It is not an answer to this question yet, so the student may try again. */
} Mark;

/* Adds a sentence for the student to `verdict`. The key's value must be a number. */
Mark mark_answer(const AnswerKey *key, const char *typed, Text *verdict);
