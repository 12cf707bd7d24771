// How many paths a tick may find, so that a burst of sounds is spread over the next few ticks. Nothing is dropped: a
// sound that has waited its longest is carried whatever the budget says.
#pragma once

#include "base/scalar.h"

// From when a sound is made, which may be a whole tick before it is first considered.
#define PACING_LONGEST_DELAY_S 0.1
// Below this, nothing waits.
#define PACING_EASY_PATHS_PER_S 30000.0F
#define PACING_MEMORY_S 0.3F

// All zeroes is a quiet past.
typedef struct Pacing {
    float usual_paths; // in a tick, lately
} Pacing;

// The ticks in which a sound may be carried.
static inline uint32_t pacing_chances(uint32_t tick_hz)
{
    return max_u32((uint32_t)(PACING_LONGEST_DELAY_S * tick_hz + 1e-6), 1);
}

// As many as usual, and an even share of whatever is wanted beyond that.
static inline uint64_t pacing_budget(const Pacing *pacing, uint64_t wanted_paths, uint32_t tick_hz)
{
    float easy = max_f(pacing->usual_paths, PACING_EASY_PATHS_PER_S / (float)tick_hz);
    return (uint64_t)(easy + max_f((float)wanted_paths - easy, 0) / (float)pacing_chances(tick_hz));
}

static inline void pacing_note(Pacing *pacing, uint64_t found_paths, uint32_t tick_hz)
{
    pacing->usual_paths = lerp_f(pacing->usual_paths, (float)found_paths, 1 / (PACING_MEMORY_S * (float)tick_hz));
}
