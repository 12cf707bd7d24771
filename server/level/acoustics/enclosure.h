// Sound from or to a point that is inside something which the baked routes do not lead out of: a box, or a part that
// moves. The route is found as if that were not there, and then loses what it takes to get out in its direction.
#pragma once

#include "level/acoustics/propagation.h"
#include "level/live/state.h"

enum {
    INTERIOR_PROPAGATORS = 8
};

// One end of a route.
typedef struct Enclosure {
    const LivePiece *piece; // null in the open
    Vec3 at;
    Vec3 start;    // of the route in the baked level: outside a box that is baked into it
    float depth_m; // in a box
} Enclosure;

// For the parts that one Propagator has been in lately. All zeroes is none.
typedef struct InteriorPropagators {
    struct InteriorPropagator {
        uint64_t serial;
        Propagator *propagator;
    } items[INTERIOR_PROPAGATORS];
    uint32_t next;
    struct KnownWay *ways; // in and out of them; null until the first
} InteriorPropagators;

void enclosure_free_propagators(InteriorPropagators *propagators);

Enclosure enclosure_find(const Obstacles *obstacles, Vec3 at);
// In one box, or under one part's roof.
bool enclosure_holds_both(const Enclosure *a, const Enclosure *b);

// Adds to a finished result what the source's enclosure and the listener's take of it. `first_corner` is where the
// route heads from the source. It may give up as propagator_reach_within() does.
bool enclosure_add_losses(Propagator *propagator, const Enclosure *listener, Vec3 first_corner,
                          const float *most_loss_db, Propagation *result);
// The result for a listener who is in the source's enclosure, by way of that alone. `heard_by` may be null.
void enclosure_reach_inside(Propagator *propagator, Vec3 listener, Propagation *result, Path *heard_by);
// As propagator_most_reflected(), within the source's enclosure.
float enclosure_most_reflected(Propagator *propagator);
