#include "core/sim/steps.h"

void stepping_add_grain(Stepping *stepping, Grain grain) {
  stepping->grains[stepping->grain_count] = grain;
  stepping->grain_count++;
  stepping->stops |= grain.stops;
}

void stepping_add_default_grains(Stepping *stepping, bool uses_memory) {
  EventTypes phases = ON_PHASE | ON_TURN | ON_WAKE | ON_INSTRUCTION | ON_BRANCH | ON_LAP;
  stepping_add_grain(stepping, (Grain){.name = "turn", .stops = ON_TURN});
  stepping_add_grain(stepping, (Grain){.name = "phase", .stops = phases});
  if (uses_memory)
    stepping_add_grain(stepping, (Grain){.name = "access", .stops = phases | ON_ACCESS});
}

void steps_count_event(Steps *steps, const Stepping *stepping, EventTypes types, uint64_t accesses,
                       bool in_foreground) {
  if (types & ON_SWITCH) steps->in_grain[SWITCH_GRAIN]++;
  for (int i = 0; i < stepping->grain_count; i++) {
    const Grain *grain = &stepping->grains[i];
    EventTypes stops = grain->stops & types;
    if (!stops || (grain->foreground && !in_foreground)) continue;
    steps->in_grain[i] += stops & ON_ACCESS ? accesses : 1;
    if (grain->first > 0) steps->in_grain[i] = MIN(steps->in_grain[i], (uint64_t)grain->first);
  }
}

void steps_count_end(Steps *steps) {
  for (size_t i = 0; i < COUNT(steps->in_grain); i++) steps->in_grain[i]++;
}
