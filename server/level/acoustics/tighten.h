// Turns the graph's rough chain of nodes into the shortest route nearby.
#pragma once

#include "level/acoustics/clearing.h"

// Every leg of `chain` is clear, and the straight line between its ends is not. `hit_at` is where that is blocked,
// or null where it is not known. The chain may come back reversed.
void route_tighten(Air *air, Route *chain, const Vec3 *hit_at, TightRoute *tight);
