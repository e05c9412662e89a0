/* Links to scenes, such as "#pipeline?rate=50000&hops=4". */
#pragma once

#include "core/util/text.h"

enum { LINK_MAX_KNOBS = 4 };

typedef struct {
  const char *name;
  double number;
  const char *word;
} LinkKnob;

typedef struct {
  const char *scene;
  LinkKnob knobs[LINK_MAX_KNOBS];
} Link;

/* SCENE("counters", KNOB("quota", 25), CHOICE("os", "linux")). A number is brought within its
 * knob's range, and NAN leaves the scene's default. */
#define SCENE(...) LINK_TO(__VA_ARGS__, {0})
#define LINK_TO(title, ...) ((Link){.scene = (title), .knobs = {__VA_ARGS__}})
#define KNOB(knob, value)                                                                          \
  { .name = (knob), .number = (value) }
#define CHOICE(knob, value)                                                                        \
  { .name = (knob), .word = (value) }

char *link_write(const Link *link); /* The caller frees it. */
