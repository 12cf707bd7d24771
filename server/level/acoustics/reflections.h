// The walls round a point, for a quad delay.
#pragma once

#include "level/obstacles.h"

// At 45, 135, 225 and 315 degrees, clockwise from the listener's facing as seen from above.
typedef enum Quadrant {
    QUADRANT_FRONT_RIGHT,
    QUADRANT_BACK_RIGHT,
    QUADRANT_BACK_LEFT,
    QUADRANT_FRONT_LEFT,
    QUADRANT_COUNT
} Quadrant;

typedef struct Reflections {
    float wall_m[QUADRANT_COUNT];   // INFINITY where there is none within `echo_range_m`
    float delay_ms[QUADRANT_COUNT]; // 0 there
    float enclosure;                // from 0 in an open field to 1 in a small room
    bool outdoors;                  // nothing overhead
} Reflections;

// `at` is a listener's ear or an emitter; `facing` is the listener's in both cases.
Reflections reflections_measure(const Level *level, const Obstacles *obstacles, Vec3 at, Vec3 facing);
