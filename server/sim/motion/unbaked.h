// The parts and boxes that the navmesh is wrong about: those that move, and those that came or went since its bake.
#pragma once

#include "base/bounds_tree.h"
#include "level/obstacles.h"

// All zeroes is none.
typedef struct Unbaked {
    PiecePointers pieces;
    ARRAY(BoundsLeaf) leaves;
    BoundsTree tree;
} Unbaked;

void unbaked_free(Unbaked *unbaked);
// After every change of the obstacles' layout, and before the next query.
void unbaked_find(Unbaked *unbaked, const Obstacles *obstacles, const LevelDef *baked);
// After they may have moved.
void unbaked_follow(Unbaked *unbaked);
bool unbaked_is_near(const Unbaked *unbaked, Vec3 at, float within_m);
// Whether the feet are in an area of such a part that is always off limits. One may hover `above_m` over its floor.
bool unbaked_forbids(const Unbaked *unbaked, Vec3 feet, float above_m);
