// Turns the graph's rough chain of nodes into the shortest route nearby.
#pragma once

#include "level/acoustics/route.h"

typedef struct TightRoute {
    Route clear; // every leg of it is in the open air
    // The same, pulled fully taut. Where rays were too dear it may clip a moulding, but it moves smoothly with its
    // ends, so losses and directions come from this one.
    Route taut;
} TightRoute;

// Every leg of `chain` is clear, and the straight line between its ends is not. `hit_at` is where that is blocked,
// or null where it is not known.
void route_tighten(Air *air, Route *chain, const Vec3 *hit_at, TightRoute *tight);
