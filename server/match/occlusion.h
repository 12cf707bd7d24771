// Whether any part of a shape can be seen from a point, past walls, doors, boxes and smoke.
//
// A ray goes to the middle of the largest part that is still in doubt. If it hits a face, all that lies in that face's
// shadow is cut away, and so on until a ray arrives or nothing is left. So one ray rules out a body behind a wall, and
// a few find the gap under a gate. It is exact and slow: viewpoint.h rules out most hidden shapes first.
#pragma once

#include "match/shadow.h"
#include "sim/sim.h"

enum {
    SILHOUETTE_MAX_POLYGONS = 16,
};

// Polygons that together cover a shape, as it is seen from one point.
typedef struct Silhouette {
    // A part that a solid surface cuts off from the anchor does not count: it only pokes through a wall.
    bool has_anchor;
    Vec3 anchor;
    uint32_t count;
    Polygon polygons[SILHOUETTE_MAX_POLYGONS];
} Silhouette;

bool occlusion_sees(const Sim *sim, Vec3 eye, const Silhouette *silhouette);
