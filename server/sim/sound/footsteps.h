// Movement becomes velocity and footsteps, in the same way for players and NPCs.
#pragma once

#include "sim/state.h"

void footsteps_follow(Sim *sim, Actor *actor);
// Of a step on that surface, as the actor now moves.
float footsteps_level_db(const Sim *sim, const Actor *actor, int32_t surface);
