// Boxes and parts that the game puts in a doorway. The reflected field knows nothing of them until they are baked, so
// it loses by how much of the opening they cover.
#pragma once

#include "level/obstacles.h"

enum {
    KNOWN_COVERS = 32
};

// For one thread and one level. All zeroes is empty.
typedef struct BarricadeScratch {
    IdArray openings;
    // Most routes out of a room take the same few openings.
    struct KnownCover {
        uint64_t revision_plus_one; // of the obstacles
        uint32_t opening;
        float loss_db[BAND_COUNT];
    } covers[KNOWN_COVERS];
} BarricadeScratch;

// Raises `loss_db` to that of any opening near the box that the leg passes through.
void barricade_raise_loss(const Obstacles *obstacles, Vec3 from, Vec3 to, const Box *near, BarricadeScratch *scratch,
                          float loss_db[BAND_COUNT]);
