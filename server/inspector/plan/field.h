// A number for each cell of a storey's floors, from far fewer measurements: they are dense only where the number
// changes fast.
#pragma once

#include "plan/plan.h"

typedef struct Gauge {
    // At a pair of feet: 0 for nothing, or from 1 to 255.
    float (*measure)(void *user, Vec3 at);
    void *user;
    float tolerance; // between neighbours whose mean may stand for the cell between them
    uint32_t budget; // of measurements; past it the picture is coarser
} Gauge;

// A byte for each cell. Release with free().
uint8_t *field_measure(const Grid *grid, const Storey *storey, const Gauge *gauge);
