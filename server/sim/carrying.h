// Actors on or in a box or a part that moves. Its motion is no part of their own.
#pragma once

#include "level/live/ride.h"
#include "sim/state.h"

// Before footsteps are derived. Leaves only an actor's own motion between `stepped_from` and `at`.
void carrying_follow(Sim *sim, Actor *actor);
// The part that brought it has been teleported. It goes along if it was within that part, and Earshot moves it.
void carrying_take_along(Sim *sim, Actor *actor, const Carriage *carriage);
// It has been put somewhere else.
void carrying_alight(const Sim *sim, Actor *actor);
