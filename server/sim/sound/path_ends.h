// Where paths start and end. Those of whoever walks are rough, but only on the way to a player: which of two sounds
// masks the other for an NPC can turn on a fraction of a decibel.
#pragma once

#include "sim/sound/sound.h"
#include "sim/state.h"

// For a point that moves with the actor.
PathEnd path_end_near(const Sim *sim, const Actor *actor, Vec3 at);
PathEnd path_end_of_ear(const Sim *sim, const Actor *listener);
PathEnd path_end_of_sound(const Sim *sim, const Sound *sound);
// How many a propagator keeps in a match of this size.
uint32_t path_ends_site_count(const Sim *sim);
// Gives each worker's propagator room for those, and none from before.
void path_ends_reset(const Sim *sim);
