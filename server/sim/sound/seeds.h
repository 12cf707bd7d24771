// The seed by which a client varies a sound: its emitter's signature, above a count of that emitter's sounds.
#pragma once

#include "sim/sound/sound.h"
#include "sim/state.h"

extern const SimModule SEEDS_MODULE;

// Once for each new sound.
uint32_t seeds_next(Sim *sim, const Sound *sound);
uint16_t seeds_signature_of_name(const char *name);

// Such a kind sounds the same every time, and its seed is 0.
static inline bool seeds_are_fixed(const SoundKindMix *kind)
{
    return kind->fixed || kind->ultimate;
}
