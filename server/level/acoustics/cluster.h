// Pieces that are not baked and stand close together, such as the planks of a barricade, are one thing to go round.
#pragma once

#include "level/acoustics/route.h"
#include "level/live/state.h"

// Grows the box round a piece to hold its neighbours, and theirs. False where it has none. A part that holds an end of
// the route is the place where that is, and no neighbour.
bool cluster_grow(const Obstacles *obstacles, const Route *route, Box *box);
