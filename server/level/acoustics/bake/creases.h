// Gentle ground has a convex crease at every other facet, and none is worth a node: a route is taken over such ground
// when it is asked for (crest.h).
#pragma once

#include "level/acoustics/bake/draft.h"

// Whether the edge, at this point of it, is such a crease. The underside of a terrain has them too.
bool crease_is_of_open_ground(const Rays *rays, const DiffractionEdge *edge, Vec3 at);
