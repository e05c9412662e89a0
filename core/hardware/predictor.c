#include "core/hardware/predictor.h"

#include "core/util/random.h"

/* A program's branches take consecutive entries, from a place that depends on where its code lies.
 * A branch is predicted if its own entry is still there. Otherwise it is mispredicted, and takes
 * the entry over. Threads of one process run the same code, so they share entries. */
int predictor_run(Prediction *table, int entries, SpaceId space, int sites) {
  int first = (int)(scramble(space) % (uint64_t)entries);
  int mispredicted = 0;
  for (int site = 1; site <= sites; site++) {
    Prediction *entry = &table[(first + site) % entries];
    if (entry->site == site && entry->space == space) continue;
    mispredicted++;
    *entry = (Prediction){.site = (uint16_t)site, .space = space};
  }
  return mispredicted;
}
