// Baking one tile of a navmesh.
#pragma once

#include "nav/format.h"

typedef struct TileOrder {
    const Level *level;
    const NavHeader *header;
    uint32_t column, row;
    Bounds bounds; // of the tile itself, and as tall as its triangles
    IdArray triangles;
    IdArray doors;
    float cell_m;
    int border_cells; // baked round the tile and thrown away, so that neighbours agree at the seam
    int erode_cells;
} TileOrder;

// Leaves `packed` empty where nothing can be walked on. False where the geometry is too much for Recast.
bool nav_bake_tile(const TileOrder *order, Baked *packed);

// Of a point on the navmesh.
Surroundings nav_surroundings(const Level *level, const NavSettings *body, Vec3 at);
