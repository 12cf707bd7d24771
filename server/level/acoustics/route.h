// A line from a source to a listener, and the rays that test one.
#pragma once

#include "level/acoustics/layout.h"
#include "level/acoustics/propagation.h"

typedef struct Waypoint {
    Vec3 at;
    uint32_t edge; // that it lies on or stands off; NO_EDGE at the ends and in the open
} Waypoint;

typedef struct Route {
    uint32_t count;
    Waypoint points[PATH_MAX_POINTS];
} Route;

// All zeroes is an empty set.
typedef struct DoorSet {
    ARRAY(int32_t) doors;
    bool has[LEVEL_MAX_DOORS];
} DoorSet;

// What a route is found in. Every door is a wall to it but the ones that it means to pass.
typedef struct Air {
    const Rays *rays;
    const AcousticGraph *graph;
    DoorSet passable;
    float audible_detour_m; // reflections drown a route with a greater detour, so that it matters less which is found
    IdArray near;           // scratch
} Air;

float route_length_m(const Route *route);
void route_copy(Route *to, const Route *from);
void route_reverse(Route *route);
// A route is always worked on from the same end, so that swapping source and listener changes nothing.
static inline bool route_runs_backwards(Vec3 source, Vec3 listener)
{
    return vec3_dot(vec3_sub(listener, source), vec3(1, 0.3F, 0.7F)) < 0;
}

// From 0 to 2.
static inline int route_count_ends_in(const Route *route, const Box *box)
{
    return box_contains(box, route->points[0].at) + box_contains(box, route->points[route->count - 1].at);
}

// False where the route is full.
static inline bool route_append(Route *route, Waypoint point)
{
    if (route->count == PATH_MAX_POINTS) {
        return false;
    }
    route->points[route->count++] = point;
    return true;
}

// False where the route is full.
bool route_extend(Route *route, const Route *more);

static inline bool door_set_has(const DoorSet *set, int32_t door)
{
    return door >= 0 && door < LEVEL_MAX_DOORS && set->has[door];
}

void door_set_clear(DoorSet *set);
// Ignores NO_DOOR, and a door that is there already.
void door_set_add(DoorSet *set, int32_t door);
void door_set_add_crossed(DoorSet *set, const Rays *rays, Vec3 from, Vec3 to);

bool air_blocked(const Air *air, Vec3 from, Vec3 to);
bool air_first_hit(const Air *air, Vec3 from, Vec3 to, Vec3 *hit_at);
