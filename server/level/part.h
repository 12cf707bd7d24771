// A part is geometry in a frame of its own. A piece is a part that has been placed, or a box that the game has added.
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "level/level.h"

enum {
    LEVEL_MAX_PLACED_PARTS = 8192,
};

// In whole numbers, so that a sum does not depend on what was added and taken away before.
typedef struct LevelSurface {
    int64_t all_m2, wall_m2;
    int64_t sides_m; // of the triangles
} LevelSurface;

// `times` is 1 or -1.
static inline LevelSurface level_surface_with(LevelSurface sum, LevelSurface more, int times)
{
    LevelSurface both = {sum.all_m2 + times * more.all_m2, sum.wall_m2 + times * more.wall_m2,
                         sum.sides_m + times * more.sides_m};
    return both;
}

// It never changes, so any number of threads and matches may share one.
typedef struct LevelPart {
    LevelDef def;  // its mesh and doors, with the level's materials
    Bounds bounds; // of both
    LevelSurface surface;
    uint64_t key; // the same for the same triangles and doors
    struct Rays *rays;
} LevelPart;

// Copies the mesh and the doors of `def`, whose corners and materials are valid. Fails where there is nothing in it, or
// more than a level may hold.
LevelPart *part_create(const LevelDef *def, Error *error);
// It lasts until its creator and all who have retained it have released it. Both take null.
LevelPart *part_retain(LevelPart *part);
void part_release(LevelPart *part);

Piece piece_of_box(uint32_t id, const Box *box, uint32_t material);
// The box itself, or the one round the part.
Box piece_box(const Piece *piece);
// The same for the same geometry in the same place, whatever its id and its doors' numbers.
uint64_t piece_key(const Piece *piece);
// For a box, the same size and material too.
bool piece_has_same_pose(const Piece *a, const Piece *b);
uint32_t piece_triangle_count(const Piece *piece);
uint32_t piece_door_count(const Piece *piece);
// The part's door where it stands in the world.
DoorDef piece_door(const Piece *piece, uint32_t door);

// Appends the pieces' triangles and doors to a level that has none yet, in an order that depends only on their
// geometry. `def->pieces` then lists them in that order, each with the `first_door` that it got. The lists go in the
// arena, and the parts have to outlive `def`. Fails, with nothing changed, where the result would be beyond a level's
// limits.
bool level_add_pieces(LevelDef *def, const Piece *pieces, uint32_t count, Arena *arena, Error *error);
// The level without its pieces. It points into `def`.
LevelDef level_without_pieces(const LevelDef *def);
// Of the mesh and the doors.
Bounds level_bounds(const LevelDef *def);
// By value, so that the two zeroes are one.
uint64_t level_key_with(uint64_t key, float value);
uint64_t level_geometry_key(const LevelDef *def);
// Whether a level of this size is within the limits.
bool level_fits(uint64_t triangle_count, uint64_t door_count, Bounds bounds, Error *error);
LevelSurface level_surface(const Mesh *mesh);
LevelSurface piece_surface(const Piece *piece);
bool level_surface_fits(LevelSurface surface, Error *error);
