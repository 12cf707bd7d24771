// Finds a way round whatever blocks a leg, from the real edges near the place where it is blocked. This supplies the
// corners that the graph cannot know of, because they depend on exactly where a source or a listener stands.
#pragma once

#include "level/acoustics/route.h"

enum {
    BYPASS_MAX_CORNERS = 3
};

typedef struct BlockedLeg {
    Vec3 from, to;
    Vec3 hit_at;
    const Vec3 *hint; // or null: edges near here are worth a try as well
} BlockedLeg;

typedef struct Bypass {
    float length_m;
    uint32_t count;
    Waypoint corners[BYPASS_MAX_CORNERS];
} Bypass;

typedef struct Effort {
    int rays;       // after which the search gives up
    uint32_t edges; // it looks farther afield until it has found as many
} Effort;

// False where it found nothing shorter than `shorter_than_m`.
bool bypass_find(Air *air, const BlockedLeg *leg, float shorter_than_m, Effort effort, Bypass *best);
