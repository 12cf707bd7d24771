// Where the vertical through the middle of each cell meets a mesh.
#pragma once

#include "level/mesh.h"
#include "plan/grid.h"

typedef struct Crossing {
    float y_m;
    bool faces_up, is_gentle;
} Crossing;

typedef struct Crossings {
    Crossing *items; // each cell's from the highest down
    uint32_t *first; // a cell's crossings end where the next cell's start
} Crossings;

Crossings crossings_find(const Mesh *mesh, const Grid *grid);
void crossings_free(Crossings *crossings);
