// The way round a box that a route passes through. The route's points of entry and exit are in the open air, so there
// is one where the two are joined along the box's surface. Where they are not, the box seals the passage.
#pragma once

#include "level/acoustics/diffraction.h"
#include "level/live/state.h"

// Where a route meets a box.
typedef struct Encounter {
    const Route *route;
    uint32_t leg; // that ends at the point with this number
    Vec3 inside;  // a point of that leg
} Encounter;

// Where the route is last in the box, going from there towards one of its ends.
typedef struct Departure {
    Vec3 at;
    uint32_t point; // the next one on, or the end if that is inside too
} Departure;

// `step` is -1 for the source's side, and 1 for the listener's.
Departure box_detour_departure(const Box *box, const Encounter *encounter, int step);

typedef struct BoxDetour {
    float detour_m;
    Bending bending;
    float gap_db; // lost where the way is narrow, by reflections too; INFINITY where there is none
} BoxDetour;

// A rough search costs a third. It does not measure the gap, and finds none under 0.2 m.
BoxDetour box_detour_find(const Obstacles *obstacles, const Box *box, const Encounter *encounter, bool is_rough);
