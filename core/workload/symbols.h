/* The things that programs share by name: pipes, locks and memory traces. The lists of
 * addresses that they read are kept here too. */
#pragma once

#include "core/util/basics.h"
#include "core/util/error.h"
#include "core/workload/paging.h"

enum { MAX_CHANNELS = 32768, MAX_NAME_BYTES = 23 };

/* A pipe or a lock. A program creates one by naming it. */
typedef struct {
  char name[MAX_NAME_BYTES + 1]; /* In lower case. */
  bool lock;
} ChannelName;

typedef struct {
  char *name;
  uint64_t *accesses; /* Each is a line's number, shifted left for a low bit that marks a write. */
  size_t count;
  uint64_t pages;
} Trace;

/* Start from {0}. */
typedef struct {
  ChannelName *channels;
  size_t channel_count;
  uint16_t *channel_index; /* A hash table of positions, from 1. */
  Trace *traces;
  size_t trace_count;
  AddressList *lists;
  size_t list_count;
  size_t listed_addresses; /* In them all. */
} Symbols;

/* Finds a channel by its name in any letter case, and adds it if it is new. */
bool symbols_channel(Symbols *symbols, const char *name, bool lock, int *channel, Error *error);
void symbols_free(Symbols *symbols);
