// Pulls a route taut with no rays, checks it with one for each leg, and lets it out again only where it must.
#pragma once

#include "level/acoustics/route.h"

typedef struct TightRoute {
    Route clear; // every leg of it is in the open air
    // The same, pulled fully taut. It may clip a moulding, but it moves smoothly with its ends, so losses and
    // directions come from this one.
    Route taut;
} TightRoute;

// Every leg of `chain` is clear. Returns how many times the taut route had to give way.
int route_pull_clear(const Air *air, const Route *chain, bool intricate, TightRoute *tight);
