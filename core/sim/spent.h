/* Arithmetic on what accesses took. */
#pragma once

#include "core/sim/pass.h"

static inline Time spent_time(Spent spent) { return spent.tlb_time + spent.cache_time; }

static inline Spent spent_sum(Spent a, Spent b) {
  return (Spent){
      .accesses = a.accesses + b.accesses,
      .walks = a.walks + b.walks,
      .tlb_time = a.tlb_time + b.tlb_time,
      .cache_time = a.cache_time + b.cache_time,
  };
}
