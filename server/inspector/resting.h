// Tells the parts and boxes that stand still from those that move, by comparing one snapshot with the next.
#pragma once

#include "base/id_map.h"
#include "recording/standing_world.h"

typedef struct SeenPiece {
    uint64_t key;
    uint64_t moved_tick; // or 0
} SeenPiece;

// All zeroes has seen nothing.
typedef struct Resting {
    IdMap places; // in `seen`, by kind and id
    ARRAY(SeenPiece) seen;
    uint64_t tick;
    LevelLayout layout; // what is at rest. Its shapes last as long as the snapshot.
} Resting;

// What is new, or is first seen after a jump in time, counts as at rest.
void resting_follow(Resting *resting, const WorldDef *world, const WorldSnapshot *snapshot, uint32_t tick_hz);
void resting_free(Resting *resting);
