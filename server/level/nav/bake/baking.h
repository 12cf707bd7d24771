// What the steps of a navmesh's bake ask of each other. bake.c deals the level out to blocks. block.c takes the open
// ground off each (sheets.c), and quarters the rest down to tiles for Recast (voxels.cpp). survey.c then casts the
// rays.
#pragma once

#include "base/random.h"
#include "nav/format.h"

enum {
    SHEET_STEPS = 16,
    NARROWEST_WAY_CELLS = 3, // that margins leave open: an outline may lose one on each side
};

// A triangle that matters to walking.
typedef struct Face {
    Vec3 corners[3];
    WalkCost cost;
    bool is_solid;     // one that is not is there for its cost
    bool may_be_floor; // gentle, and not known to lack headroom or to have a tile already
} Face;

typedef ARRAY(Face) Faces;

// One block's share of a level.
typedef struct BlockInput {
    const LevelDef *def;
    const NavSettings *body;
    int32_t column, row;
    IdArray triangles, doors, areas;
    uint64_t key;
} BlockInput;

// A square and the border round it, which is baked and thrown away so that neighbours agree at the seam.
typedef struct TileSite {
    const BlockInput *block;
    NavSquare square;
    Bounds bounds; // with the border, and of any height
    Faces faces;
    bool is_covered; // by the highest floor that is left, with no hole in it
} TileSite;

// Gentle floor that covers a whole site.
typedef struct Sheet {
    Bounds bounds; // of the grid
    float grid[(SHEET_STEPS + 1) * (SHEET_STEPS + 1)];
    WalkCost cost;
    bool is_level;
} Sheet;

static inline int nav_erode_cells(const NavSettings *body)
{
    return (int)ceilf(body->radius_m / body->cell_m - 0.01F);
}

// Round costly ground: a body's radius, but no less than voxels and outlines can be out by.
static inline int nav_margin_cells(const NavSettings *body)
{
    return nav_erode_cells(body) > 3 ? nav_erode_cells(body) : 3;
}

// Whether a cell is in a margin depends on those this far off, and Recast drops the outermost.
static inline int nav_border_cells(const NavSettings *body)
{
    return nav_margin_cells(body) + NARROWEST_WAY_CELLS + 1;
}

static inline bool site_has_door(const TileSite *site, const DoorDef *door)
{
    return bounds_overlap(box_bounds(&door->box), site->bounds);
}

// A box that is drawn on the floor, or hovers just over it, holds that floor.
static inline Box nav_area_reach(const AreaDef *area, const NavSettings *body)
{
    Box reach = area->box;
    for (int axis = 0; axis < 3; axis++) {
        reach.half_m[axis] += fabsf(reach.axes[axis].y) * body->step_m / 2;
    }
    return reach;
}

// faces.c
// False where the triangle does not matter.
bool face_of_triangle(const LevelDef *def, const NavSettings *body, uint32_t triangle, Face *face);
Bounds face_bounds(const Face *face);
// As seen from above.
bool face_touches(const Face *face, Bounds square);
// Where it meets the upright plane at `z`, from least x to most.
bool face_cut_at(const Face *face, float z, Vec3 *left, Vec3 *right);
Bounds nav_square_with_border(NavSquare square, const NavSettings *body);
uint64_t nav_key_with(uint64_t key, const void *words, size_t size);
// Without its number, or anything else that a navmesh does not depend on.
uint64_t nav_key_with_door(uint64_t key, const DoorDef *door);
uint64_t nav_key_with_area(uint64_t key, const AreaDef *area);

// sheets.c
// Looks for a sheet among the highest floors, and rules out the floor that it leaves no headroom. True where nothing
// stands on it either: its own faces then no longer count as floor.
bool sheet_take(TileSite *site, Sheet *sheet);
float sheet_height(const Sheet *sheet, Vec3 at);
void sheet_pack(const Sheet *sheet, const TileSite *site, NavBytes *tiles);

// voxels.cpp
// Leaves out the floor that is on `roof` or just under it, if there is one. False where it is too much for Recast.
bool voxels_bake(const TileSite *site, const Sheet *roof, uint64_t key, NavBytes *tiles);

// block.c
// Takes the tiles that still hold from `earlier`, which is sound.
bool block_bake(const BlockInput *input, ByteRange earlier, NavBytes *tiles);

// survey.c
// Appends the ledges and the samples to bytes that end with their blocks, and counts them in the header.
void survey_append(const Level *level, NavBytes *bytes);

// surroundings.c
Surroundings nav_surroundings(const Level *level, const NavSettings *body, Vec3 at);
