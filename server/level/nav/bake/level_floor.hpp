// Most tiles indoors are one level floor with walls on it. Where a body can stand then follows from the walls' voxels
// alone, and Recast's passes over every cell, which are most of a bake, can be left out.
#pragma once

#include <Recast.h>

struct LevelFloor {
    int top; // these are all in cells
    int height, step, radius;

    // `walls` holds all but the floor. False, with `floor` untouched, where something is low enough to be stepped on.
    bool find(const rcHeightfield &walls, rcCompactHeightfield &floor) const;
};
