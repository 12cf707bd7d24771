// Fills a level that has no NPCs of its own, for trying it out and for load tests.
#pragma once

#include "sim/sim.h"

// Needs a navmesh. Spreads guards evenly over the main floor, each wandering round its own spot. The same seed gives
// the same places.
bool scatter_npcs(Sim *sim, uint32_t count, Error *error);
