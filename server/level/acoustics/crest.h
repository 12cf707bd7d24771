// The way over the top of whatever blocks a straight line, in the vertical plane, as ISO 9613-2 takes it.
//
// Out of doors little is reflected, and a few centimetres of detour over a kerb or a crest decide the level. The graph
// cannot tell ways apart so finely. This one is exact, and changes smoothly as its ends move.
#pragma once

#include "level/acoustics/route.h"

// Ground that is no steeper than this may have no edges in the graph, and is left to this search.
#define GENTLE_NORMAL_Y 0.7F

// False where something is overhead, or the way is no shorter than `shorter_than_m`.
bool crest_find(const Rays *rays, Vec3 source, Vec3 listener, float shorter_than_m, Route *route);
