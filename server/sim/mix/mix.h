// Each player's mix: which emitters are in earshot, how much each matters, and how it should sound. These
// only read what the latest step left.
#pragma once

#include "sim/sound/sound.h"

// The emitters in a player's earshot, most important first, and then the player's own hint. None for other actors.
uint32_t mix_hint_count(const Sim *sim, ActorId listener);
const Hint *mix_hint(const Sim *sim, ActorId listener, uint32_t place);
// Null where the listener has none.
const Hint *mix_find_hint(const Sim *sim, ActorId listener, ActorId emitter);
// What each factor adds to the emitter's importance now. False where the listener has no hint for it.
bool mix_explain(const Sim *sim, ActorId listener, ActorId emitter, float points[FACTOR_COUNT]);
// The walls round a player who has heard a sound in this tick.
const Reflections *mix_listener_walls(const Sim *sim, ActorId listener);

// For the simulation's own use.
extern const struct SimModule MIX_MODULE;
void mix_step(Sim *sim);
