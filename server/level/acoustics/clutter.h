// What a route loses to things that the acoustic graph does not know: curtains, and the pieces that are not baked.
#pragma once

#include "level/acoustics/barricade.h"
#include "level/acoustics/losses.h"
#include "level/live/state.h"

typedef struct Clutter {
    const Obstacles *obstacles;
    const LivePiece *ignored[2]; // those that the ends are in, or null
    BarricadeScratch *scratch;

    Losses *losses;
    float sealed_db[BAND_COUNT]; // what reflections lose too, where a piece fills a passage or covers an opening
    const Box *seal;             // the last such piece that is not just passing; or null
} Clutter;

// For one leg of the route.
void clutter_add(Clutter *clutter, Vec3 from, Vec3 to);
// The same without the level's curtains.
void clutter_add_pieces(Clutter *clutter, Vec3 from, Vec3 to);
