// Saving and loading a whole simulation. A loaded one goes on exactly as the saved one would have. save/README.md says
// what happens where the world has been patched since. save/archive.h makes the bytes.
#pragma once

#include "save/archive.h"
#include "sim/sim.h"

// Between any two calls, commands included.
void sim_save(const Sim *sim, Archive *archive);
// As sim_create(), but the save has the seed, and `max_actors` is raised if it needs more. Safe for any archive.
Sim *sim_load(const WorldDef *world, const Level *level, const SimConfig *config, Archive *archive, Error *error);
