// What bears a character: the floor, a wall that it climbs, or nothing. Poses do not say, so rays and movement have to.
#pragma once

#include "sim/state.h"

typedef enum Support {
    SUPPORT_NONE, // it is in the air, or this was not worth finding out
    SUPPORT_FLOOR,
    SUPPORT_WALL,
    SUPPORT_LANDING,
} Support;

typedef struct FootContact {
    Support support;
    Vec3 at;            // just clear of the surface
    int32_t surface;    // or NO_NAME
    float fall_m_per_s; // of a landing
} FootContact;

// Call it in each tick in which the actor has `moved`. On level ground it casts no ray until a step is due.
FootContact footing_follow(const Sim *sim, Actor *actor, Vec3 moved, bool step_is_due);
// For a step that the game reports, which sounds even in the air.
FootContact footing_nearest(const Sim *sim, const Actor *actor);
