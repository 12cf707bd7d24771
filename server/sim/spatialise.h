// What follows from where a sound seems to be: its echoes, and its fade at the edge of its range. It keeps no state.
// The mix gives the true place, and a match gives a rounded one where the true place must not reach the player.
#pragma once

#include "sim/sim.h"

// `round_emitter` may be null. Out of doors the emitter's walls answer, and the listener's where it has none.
void spatialise_echoes(HintAcoustics *acoustics, const Reflections *round_listener, const Reflections *round_emitter,
                       const MixSettings *settings);
// Only the greatest threat's is, and that of a weapon which is not culled.
bool spatialise_echo_is_noticed(const PlayEvent *play);
// Sets the echoes in the sound's hint as from `source`, and its `fade_db` as from the hint's `apparent_at`.
void spatialise_sound(const Sim *sim, PlayEvent *play, Vec3 source, const Reflections *round_listener);

// A sound that is only asked about.
typedef struct SoundQuery {
    Vec3 source, ear;
    Vec3 facing; // all zeroes leaves out the echoes
    float range_m;
} SoundQuery;

// False where even the straight line is out of range. The second is for between two ticks, and changes nothing.
bool spatialise_query(Propagator *propagator, const Obstacles *obstacles, const MixSettings *settings,
                      const SoundQuery *query, HintAcoustics *acoustics);
bool spatialise_query_in(Sim *sim, const SoundQuery *query, HintAcoustics *acoustics);
