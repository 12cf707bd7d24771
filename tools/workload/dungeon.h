// A square of rooms, each one of eight parts and turned by a right angle or more. A room has a doorway in each wall.
#pragma once

#include "base/arena.h"
#include "base/random.h"
#include "sim/commands.h"

enum {
    DUNGEON_PARTS = 8
};

typedef struct Dungeon {
    uint32_t side; // in rooms
    uint64_t seed;
} Dungeon;

// A world file's text that has the parts, and places none.
const char *dungeon_parts_text(Arena *arena);
PlaceCommand dungeon_room(const Dungeon *dungeon, uint32_t room);
// A world file's text with the same rooms as plain boxes and doors.
const char *dungeon_whole_text(const Dungeon *dungeon, Arena *arena);
// At the height of an ear, and in the air.
Vec3 dungeon_point(const Dungeon *dungeon, Random *random);
