// The faces that hid somebody in a player's last looks. They mostly hide somebody in the next one too.
#pragma once

#include "level/obstacles.h"
#include "match/shadow.h"

enum {
    MAX_OCCLUDERS = 256,
};

typedef struct Occluder {
    ShadowCaster face;
    uint64_t owner;
    uint32_t idle_looks; // set it to 0 on each use
} Occluder;

// All zeroes is empty.
typedef struct Occluders {
    ARRAY(Occluder) faces;
    uint64_t revision; // of the obstacles
} Occluders;

// Before each look. Drops those that have been of no use lately.
void occluders_age(Occluders *occluders);
// Drops those of any door, box or part that has changed or gone.
void occluders_follow(Occluders *occluders, const Obstacles *obstacles);
// Returns its place, or MAX_OCCLUDERS where there is no room. Two triangles that make a flat quad become one.
uint32_t occluders_add(Occluders *occluders, const RayFace *face);
