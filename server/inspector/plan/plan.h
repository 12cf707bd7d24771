// Floor plans of any mesh, with nothing to author. A level gets one storey for each height at which its floors lie
// over one another, so a hillside is one storey and a house with a roof is three.
#pragma once

#include "level/mesh.h"
#include "plan/grid.h"

enum {
    PLAN_MAX_STOREYS = 8,
    FLOOR_INKS = 32,
};

// What a cell is painted with.
typedef enum Ink {
    INK_NOTHING,
    INK_SOLID,
    INK_LOW,                                  // cover that one can look over, or a steep slope
    INK_BRINK,                                // the foot of a drop
    INK_FLOOR,                                // the first of FLOOR_INKS, from the lowest to the highest
    INK_FLOOR_BELOW = INK_FLOOR + FLOOR_INKS, // as many for a lower storey, where this one is open to it
    INK_COUNT = INK_FLOOR_BELOW + FLOOR_INKS,
} Ink;

typedef struct Stroke {
    float from_x, from_z, to_x, to_z;
} Stroke;

typedef ARRAY(Stroke) StrokeArray;

typedef struct Storey {
    float under_m, cut_m; // its own floors lie between these; the outermost are infinite
    float usual_m;        // the median height of those floors
    Bounds bounds;        // of those floors
    uint8_t *inks;        // by cell
    float *floor_m;       // by cell; NAN where there is none
    StrokeArray walls;
    StrokeArray edges; // of steps, ledges and low things
} Storey;

typedef struct Plan {
    Grid grid;
    uint32_t storey_count; // at least 1, the lowest first
    Storey storeys[PLAN_MAX_STOREYS];
} Plan;

Plan *plan_create(const Mesh *mesh);
void plan_destroy(Plan *plan);
// The storey of somebody's feet.
uint32_t plan_storey_at(const Plan *plan, Vec3 at);
