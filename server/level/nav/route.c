// A route is made by walking it, and noting the floor wherever a straight line would leave it.
#include "nav/walking.h"

#include <assert.h>

enum {
    MOST_CORNERS = 1023
};
#define STRIDE_M 0.2F
#define FLOOR_TOLERANCE_M 0.1F
#define ARRIVED_WITHIN_M 0.75F

// The gradients that a line from the route's last point may have and still pass close to the floor seen since.
typedef struct Gradients {
    float least, most;
} Gradients;

static const Gradients ANY_GRADIENT = {-INFINITY, INFINITY};

static bool narrow_to(Gradients *allowed, Vec3 offset)
{
    float run_m = max_f(vec3_length(vec3_flat(offset)), 1e-3F);
    bool fits = offset.y / run_m >= allowed->least && offset.y / run_m <= allowed->most;
    allowed->least = max_f(allowed->least, (offset.y - FLOOR_TOLERANCE_M) / run_m);
    allowed->most = min_f(allowed->most, (offset.y + FLOOR_TOLERANCE_M) / run_m);
    return fits;
}

static NavPoint walk_leg(NavQuery *query, NavPoint from, Vec3 to, NavRoute *route)
{
    assert(route->count > 0);
    uint32_t strides = 1 + (uint32_t)(vec3_length(vec3_flat(vec3_sub(to, from.at))) / STRIDE_M);
    Gradients allowed = ANY_GRADIENT;
    NavPoint walker = from;
    Vec3 floor = route->items[route->count - 1];
    for (uint32_t stride = 1; stride <= strides; stride++) {
        Vec3 floor_before = floor;
        walker = nav_slide(query, walker, vec3_lerp(from.at, to, (float)stride / (float)strides));
        floor = nav_floor_at(query, walker.at);
        if (!narrow_to(&allowed, vec3_sub(floor, route->items[route->count - 1]))) {
            ARRAY_PUSH(route, floor_before);
            allowed = ANY_GRADIENT;
            narrow_to(&allowed, vec3_sub(floor, floor_before));
        }
    }
    ARRAY_PUSH(route, floor);
    return walker;
}

bool nav_route(NavQuery *query, NavPoint from, Vec3 to, NavRoute *route)
{
    route->count = 0;
    ARRAY_PUSH(route, from.at);
    NavRights rights = {PASSAGE_SHUT, OFF_LIMITS_ALWAYS, NAV_NO_COSTS, 0};
    NavPoint end;
    if (!nav_nearest_reachable(query, from, to, rights, &end)) {
        return false;
    }
    int32_t budget = INT32_MAX;
    nav_search_begin(query, from, end, rights);
    nav_search_continue(query, &budget);
    Vec3 corners[MOST_CORNERS];
    uint32_t count = nav_search_corners(query, corners, MOST_CORNERS, &(NavLink){0});
    for (uint32_t i = 0; i < count; i++) {
        from = walk_leg(query, from, corners[i], route);
    }
    return vec3_distance(route->items[route->count - 1], to) <= ARRIVED_WITHIN_M;
}
