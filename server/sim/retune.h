// Changing a simulation's settings while it runs.
#pragma once

#include "sim/state.h"

// Gives the simulation a level of its own, whose materials and acoustics it may overwrite. The geometry is shared.
void retune_borrow_level(Sim *sim, const Level *level);
// Overwrites that with another snapshot.
void retune_swap_level(Sim *sim, const Level *level, bool is_first);
void retune_return_level(Sim *sim);

// What that world says of the NPC with this name, which exists; null for NO_NAME.
const NpcDef *retune_npc_def(const Sim *sim, const WorldDef *world, int32_t listed);
// The traits that the prop has in that world.
const PropTraits *retune_prop_traits(const Sim *sim, const WorldDef *world, const Actor *prop);

// A value that the game can change follows the world's, unless the game has changed it.
#define FOLLOW_SETTING(value, before, after) ((value) = (value) == (before) ? (after) : (value))
