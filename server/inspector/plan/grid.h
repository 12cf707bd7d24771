// Square cells over a level, seen from above: columns run along x, rows along z.
#pragma once

#include "base/vec3.h"

#define NO_CELL UINT32_MAX

typedef struct Grid {
    float x_m, z_m; // of the first cell's outer corner
    float cell_m;
    uint32_t columns, rows;
} Grid;

static inline uint32_t grid_size(const Grid *grid)
{
    return grid->columns * grid->rows;
}

static inline Vec3 grid_centre(const Grid *grid, uint32_t cell, float y_m)
{
    uint32_t column = cell % grid->columns;
    uint32_t row = cell / grid->columns;
    return vec3(grid->x_m + ((float)column + 0.5F) * grid->cell_m, y_m, grid->z_m + ((float)row + 0.5F) * grid->cell_m);
}

static inline uint32_t grid_cell_at(const Grid *grid, Vec3 at)
{
    float column = (at.x - grid->x_m) / grid->cell_m;
    float row = (at.z - grid->z_m) / grid->cell_m;
    bool is_inside = column >= 0 && row >= 0 && column < (float)grid->columns && row < (float)grid->rows;
    return is_inside ? (uint32_t)row * grid->columns + (uint32_t)column : NO_CELL;
}
