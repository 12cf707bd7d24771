// Actors on or in a box or a part that moves. Its motion is no part of their own.
#pragma once

#include "sim/state.h"

// Before footsteps are derived. Leaves only an actor's own motion between `stepped_from` and `at`.
void carrying_follow(Sim *sim, Actor *actor);
// It has been put somewhere else.
void carrying_alight(const Sim *sim, Actor *actor);
