/* A program as text: "repeat 4 (read ping, sweep 256KiB chase write, write pong)". */
#pragma once

#include "core/util/text.h"
#include "core/workload/program.h"

/* What the text's sizes, cores and names refer to. */
typedef struct {
  const Machine *machine;
  int cores;
  Symbols *symbols; /* Reading adds any pipe or lock that is new. */
} ProgramContext;

/* On success, the caller frees the program's ops. */
bool program_read(const char *text, ProgramContext context, Program *program, Error *error);

/* Adds text that reads back as the same program. */
void program_write(const Program *program, ProgramContext context, Text *text);
