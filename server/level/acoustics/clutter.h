// What a route loses to things that the acoustic graph does not know: curtains, and the pieces that are not baked.
#pragma once

#include "level/acoustics/losses.h"
#include "level/live/state.h"

typedef struct Clutter {
    const Obstacles *obstacles;
    const LivePiece *ignored[2]; // those that the ends are in, or null
    bool is_rough;               // as for box_detour_find(): where no reflections go by the route

    Losses *losses;
    float sealed_db[BAND_COUNT]; // what reflections lose too, where a piece fills a passage or nearly
    Box seal;                    // round what takes most of them, if anything does
} Clutter;

void clutter_add(Clutter *clutter, const Route *route);
// The same without the level's curtains.
void clutter_add_pieces(Clutter *clutter, const Route *route);
