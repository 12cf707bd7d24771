// Changing a simulation's settings while it runs.
#pragma once

#include "sim/state.h"

// Gives the simulation a level of its own, whose materials and acoustics it may overwrite. The geometry is shared.
void level_borrow(Sim *sim, const Level *level);
void level_return(Sim *sim);

// The traits that the prop has in that world.
const PropTraits *prop_traits_in(const WorldDef *world, const Actor *prop);

// A value that the game can change follows the world's, unless the game has changed it.
#define FOLLOW_SETTING(value, before, after) ((value) = (value) == (before) ? (after) : (value))
