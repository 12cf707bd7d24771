// An actor's last few poses, for interpolation.
#pragma once

#include <earshot/state.h>

enum {
    TRAIL_LENGTH = 9
};

typedef struct TrailPoint {
    double server_s;
    EarshotVec3 at, facing;
} TrailPoint;

// All zeroes is empty. The newest comes first.
typedef struct Trail {
    TrailPoint points[TRAIL_LENGTH];
    uint32_t count;
} Trail;

void trail_add(Trail *trail, const EarshotActor *actor, double server_s, double tick_s);
// Sets `at` and `facing`. It never guesses beyond either end.
void trail_sample(const Trail *trail, double server_s, EarshotActor *actor);
