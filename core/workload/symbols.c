#include "core/workload/symbols.h"

#include <ctype.h>
#include <string.h>

/* The table has a slot for every 16-bit hash, so it is never more than half full. */
enum { INDEX_SLOTS = UINT16_MAX + 1 };
_Static_assert(2 * MAX_CHANNELS <= INDEX_SLOTS, "the index has room to spare");

/* The slot that holds this name, or else the empty one where it belongs. */
static uint16_t *find_slot(const Symbols *symbols, const char *name) {
  const unsigned multiplier = 40503; /* 2^16 over the golden ratio, which spreads like names. */
  uint16_t slot = 0;
  for (const char *letter = name; *letter; letter++)
    slot = (uint16_t)((slot + *letter) * multiplier);
  for (;; slot++) {
    int position = symbols->channel_index[slot];
    if (position == 0 || strcmp(symbols->channels[position - 1].name, name) == 0)
      return &symbols->channel_index[slot];
  }
}

bool symbols_channel(Symbols *symbols, const char *name, bool lock, int *channel, Error *error) {
  size_t length = strlen(name);
  if (length == 0 || length > MAX_NAME_BYTES)
    return fail(error, "needs a name of 1 to %d characters", MAX_NAME_BYTES);
  ChannelName wanted = {.lock = lock};
  for (size_t i = 0; i < length; i++) wanted.name[i] = (char)tolower((unsigned char)name[i]);

  if (!symbols->channel_index) symbols->channel_index = allocate(INDEX_SLOTS, sizeof(uint16_t));
  uint16_t *slot = find_slot(symbols, wanted.name);
  if (*slot == 0) {
    if (symbols->channel_count == MAX_CHANNELS)
      return fail(error, "more than %d pipes and locks", MAX_CHANNELS);
    APPEND(symbols->channels, symbols->channel_count, wanted);
    *slot = (uint16_t)symbols->channel_count;
  }
  *channel = *slot - 1;
  if (symbols->channels[*channel].lock != lock)
    return fail(error, "\"%s\" is both a lock and a pipe", name);
  return true;
}

void symbols_free(Symbols *symbols) {
  for (size_t i = 0; i < symbols->trace_count; i++) {
    free(symbols->traces[i].name);
    free(symbols->traces[i].accesses);
  }
  free(symbols->traces);
  for (size_t i = 0; i < symbols->list_count; i++) free(symbols->lists[i].addresses);
  free(symbols->lists);
  free(symbols->channels);
  free(symbols->channel_index);
}
