// Cuts a polygon into triangles.
#pragma once

#include "level/mesh.h"

enum {
    POLYGON_MAX_CORNERS = 8192
};

// Adds `count` - 2 triangles, wound as the polygon is. It may be concave or bent, and reach a hole over a doubled
// edge. One that crosses itself is covered as well as it can be. `corners` are places in the mesh's vertices.
void polygon_triangulate(Mesh *mesh, const uint32_t *corners, uint32_t count, uint32_t material);
