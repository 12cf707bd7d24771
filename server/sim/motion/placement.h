// Putting a point from a file or from the game onto the floor.
#pragma once

#include "motion/terrain.h"

typedef enum Ground {
    GROUND_NONE, // no floor is close
    GROUND_FLOOR,
    GROUND_NAVMESH,
} Ground;

typedef struct FloorPoint {
    Ground ground;
    Vec3 feet;    // the point itself where there is no ground
    NavPoint nav; // may lie a little to the side, where the feet are closer to a wall than the navmesh comes
} FloorPoint;

// A point that has floor under it moves only up or down. Any other may move sideways, by `snap_m` at most.
FloorPoint placement_on_floor(const Terrain *terrain, Vec3 at, bool wants_navmesh);
// The floor under the point, or failing that the one that it has sunk into, if a body can stand there.
bool placement_in_line(const Terrain *terrain, Vec3 at, float reach_m, Vec3 *feet);
