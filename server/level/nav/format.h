// The baked bytes: a NavHeader, the blocks, the ledges and the samples. A block is a square of a grid that is the same
// for every level. It holds tiles: its whole square, or a quarter, or a sixteenth.
// They are not Detour's tiles, which are struct images that cannot be checked and that Detour writes to.
#pragma once

#include "nav/navmesh.h"

enum {
    NAV_MAGIC = 0x56414E45, // "ENAV"
    NAV_BLOCK_CELLS = 256,
    NAV_SMALLEST_TILE_CELLS = 64,
    NAV_ORIGIN_CELL = 160, // amid a tile and a block, since levels are built round the origin
    NAV_CORNERS = 6,       // of a polygon, at most
    NAV_DOORS = 4,         // in reach of one polygon, at most: two leaves, with a grille before each
    NAV_UNUSED = 0xFFFF,
    NAV_TILE_EDGE = 0x8000,     // in place of a neighbour, plus the side: -x, +z, +x, -z. A wall is NAV_UNUSED.
    NAV_MAX_POLYGONS = 1 << 22, // what Detour can number; a link counts as one for each direction
    NAV_MAX_BLOCKS_ACROSS = 330,
};

typedef struct NavHeader {
    uint32_t magic, revision;
    NavSettings settings;
    uint32_t door_count;
    uint32_t block_count, ledge_count, sample_count;
} NavHeader;

typedef struct NavBlockHeader {
    uint64_t key;      // of all that it was baked from
    uint64_t checksum; // of the key and the tiles
    int32_t column, row;
    uint32_t door_count, tile_bytes;
} NavBlockHeader;

typedef struct ByteRange {
    const uint8_t *bytes;
    size_t size;
} ByteRange;

typedef struct NavBlock {
    NavBlockHeader header;
    const uint32_t *doors; // the level's number for each of its own, so that its tiles outlast a renumbering
    ByteRange tiles;
} NavBlock;

// In cells.
typedef struct NavSquare {
    int32_t x, z, cells;
} NavSquare;

typedef struct NavTileHeader {
    uint64_t key;
    NavSquare square;
    uint32_t vertex_count, polygon_count, triangle_count, ledge_count;
    uint32_t grid_steps; // 0 without a grid
} NavTileHeader;

typedef struct NavPolygon {
    uint16_t corners[NAV_CORNERS];    // padded with NAV_UNUSED
    uint16_t neighbours[NAV_CORNERS]; // beyond the edge that starts at each corner
    uint16_t doors[NAV_DOORS];        // of the block, padded with NAV_UNUSED
    WalkCost cost;
    uint32_t first_triangle;
    uint16_t triangle_count; // with neither these nor a grid, it lies at its first corner's height
    uint16_t is_level;       // no step or slope on it or at its edge
} NavPolygon;

typedef struct NavTriangle {
    uint32_t corners[3];
} NavTriangle;

// From the rim of a floor to a place below it.
typedef struct NavLedge {
    Vec3 top, foot;
} NavLedge;

typedef struct NavTile {
    NavTileHeader header;
    const Vec3 *vertices;
    const NavPolygon *polygons;
    const NavTriangle *triangles; // the heights within polygons
    const NavLedge *ledges;       // likely ones; the foot's height is not known yet
    const float *grid;            // the heights of open ground, row by row
} NavTile;

typedef enum Surroundings {
    SURROUNDINGS_INDOORS,
    SURROUNDINGS_OUTDOORS,
    SURROUNDINGS_OVER_A_ROOM, // outdoors: a roof, or a yard with a cellar
    SURROUNDINGS_UNLIKELY,    // inside a solid, or on the back of a ceiling
    SURROUNDINGS_COUNT
} Surroundings;

// Of points that are spread evenly over all the floor, for the choice of the main area.
typedef struct NavSample {
    uint32_t polygon; // numbered through all the tiles
    uint32_t surroundings;
} NavSample;

typedef ARRAY(uint8_t) NavBytes;

void nav_bytes_append(NavBytes *bytes, const void *items, size_t size);
void nav_tile_pack(const NavTile *tile, NavBytes *bytes);

// These take their bytes off the front of `rest`, and are false where there are too few or they make no sense.
bool nav_header_unpack(ByteRange *rest, NavHeader *header);
bool nav_block_unpack(ByteRange *rest, const NavHeader *header, NavBlock *block);
bool nav_tile_unpack(ByteRange *rest, NavTile *tile);
// All that follows the blocks.
bool nav_survey_unpack(ByteRange rest, const NavHeader *header, uint32_t polygon_count, const NavLedge **ledges,
                       const NavSample **samples);
// Whether every number in it can be trusted.
bool nav_tile_is_valid(const NavTile *tile, const NavBlock *block);

// Walls at round coordinates lie mid-cell, so that both their sides cost the same and rounding changes nothing.
static inline float nav_cell_edge_m(int32_t cell, float cell_m)
{
    return ((float)(cell - NAV_ORIGIN_CELL) - 0.5F) * cell_m;
}

static inline int32_t nav_square_at(float coordinate_m, float cell_m, int32_t cells)
{
    return floor_to_int((coordinate_m / cell_m + NAV_ORIGIN_CELL + 0.5F) / (float)cells);
}

size_t nav_grid_size(const NavTileHeader *header);
uint32_t nav_corner_count(const NavPolygon *polygon);
// `x` and `z` run from 0 to 1 across the grid.
float nav_grid_height(const float *grid, uint32_t steps, float x, float z);
// At a point on the polygon, or close to it.
float nav_polygon_height(const NavTile *tile, const NavPolygon *polygon, Vec3 at);
