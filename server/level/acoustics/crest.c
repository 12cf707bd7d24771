#include "level/acoustics/crest.h"

#include <assert.h>
#include <string.h>

#define OVERHEAD_NORMAL_Y (-0.2F)
// Over the ground, a route keeps this share of its height above the straight line clear. That spares it most facets.
#define GROUND_CLEARANCE_SHARE 0.02F

enum {
    MOST_LEGS_TRIED = 96,
    GROUND_TRIES = 4,
};

// Of the line along which the plane cuts the face, the end that stands highest above the leg, and a little off it.
// False for a face that looks down.
static bool top_of_face(const RayFace *face, Vec3 from, Vec3 to, Vec3 across, Vec3 *top)
{
    const Vec3 *corners = face->corners;
    Vec3 leg = vec3_sub(to, from);
    Vec3 up = vec3_unit_or(vec3_cross(across, leg), vec3(0, 1, 0));
    float highest_m = -INFINITY;
    for (uint32_t i = 0; i < face->corner_count; i++) {
        Vec3 start = corners[i];
        Vec3 end = corners[(i + 1) % face->corner_count];
        float start_m = vec3_dot(vec3_sub(start, from), across);
        float end_m = vec3_dot(vec3_sub(end, from), across);
        Vec3 cut = vec3_lerp(start, end, start_m == end_m ? 0 : start_m / (start_m - end_m));
        if (start_m * end_m <= 0 && vec3_dot(vec3_sub(cut, from), up) > highest_m) {
            highest_m = vec3_dot(vec3_sub(cut, from), up);
            *top = cut;
        }
    }
    Vec3 normal = vec3_unit_or(vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])), up);
    normal = vec3_scale(normal, vec3_dot(normal, leg) > 0 ? -1 : 1);
    Vec3 in_plane = vec3_unit_or(vec3_add_scaled(normal, across, -vec3_dot(normal, across)), up);
    *top = vec3_add_scaled(vec3_add_scaled(*top, in_plane, EDGE_CLEARANCE_M / 2), up, EDGE_CLEARANCE_M);
    return highest_m > -INFINITY && normal.y > OVERHEAD_NORMAL_Y;
}

static bool is_gentle(const RayFace *face)
{
    const Vec3 *corners = face->corners;
    Vec3 normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    return fabsf(normal.y) > GENTLE_NORMAL_Y * vec3_length(normal);
}

// A hill has too many facets to climb one by one, so this finds the ground half way through it. The leg runs into it at
// `share`. False where there is only one facet, or nothing but a face that looks down.
static bool top_of_ground(const Rays *rays, Vec3 from, Vec3 to, float share, Vec3 *top)
{
    Vec3 entry = vec3_lerp(from, to, share);
    Vec3 middle = vec3_lerp(to, from, min_f(rays_clear_share(rays, to, from, STOPS_WITH_DOORS_SHUT), 1));
    for (int tries = 0; tries < GROUND_TRIES && vec3_distance(entry, middle) > 1; tries++) {
        middle = vec3_lerp(entry, middle, 0.5F); // again, where that was the valley between two hills
        Vec3 above = vec3_raised(middle, vec3_distance(entry, middle));
        float down = rays_clear_share(rays, above, middle, STOPS_WITH_DOORS_SHUT);
        if (down <= 1) {
            *top = vec3_lerp(above, middle, down);
            return true;
        }
    }
    return false;
}

static Vec3 clear_of_ground(const Route *route, Vec3 ground)
{
    Vec3 source = route->points[0].at;
    Vec3 line = vec3_sub(route->points[route->count - 1].at, source);
    float share = vec3_dot(vec3_flat(vec3_sub(ground, source)), line) / (vec3_length_squared(vec3_flat(line)) + 1e-9F);
    return vec3_raised(ground,
                       EDGE_CLEARANCE_M + GROUND_CLEARANCE_SHARE * max_f(ground.y - source.y - share * line.y, 0));
}

static bool sags(const Waypoint *point, Vec3 across)
{
    return vec3_dot(vec3_cross(across, vec3_sub(point[1].at, point[-1].at)), vec3_sub(point->at, point[-1].at)) <= 0;
}

static void remove_point(Route *route, uint32_t place)
{
    memmove(&route->points[place], &route->points[place + 1], (--route->count - place) * sizeof *route->points);
}

// Keeps the route convex. Returns the place that the point ends up in.
static uint32_t insert_point(Route *route, uint32_t place, Vec3 at, Vec3 across)
{
    assert(place > 0 && place < route->count && route->count < PATH_MAX_POINTS);
    memmove(&route->points[place + 1], &route->points[place], (route->count++ - place) * sizeof *route->points);
    route->points[place] = (Waypoint){at, NO_EDGE};
    while (place + 2 < route->count && sags(&route->points[place + 1], across)) {
        remove_point(route, place + 1);
    }
    while (place > 1 && sags(&route->points[place - 1], across)) {
        remove_point(route, --place);
    }
    return place;
}

bool crest_find(const Rays *rays, Vec3 source, Vec3 listener, float shorter_than_m, Route *route)
{
    bool backwards = route_runs_backwards(source, listener);
    const Waypoint *points = route->points;
    route->count = 0;
    route_append(route, (Waypoint){backwards ? listener : source, NO_EDGE});
    route_append(route, (Waypoint){backwards ? source : listener, NO_EDGE});
    Vec3 across = vec3_unit_or(vec3_cross(vec3_sub(points[1].at, points[0].at), vec3(0, 1, 0)), vec3(0, 0, 0));
    uint32_t end = 1; // of the first leg that is not known to be clear
    for (int cast = 0; cast < MOST_LEGS_TRIED && end < route->count; cast++) {
        RayFace face;
        Vec3 top = {0};
        Vec3 from = points[end - 1].at;
        float share = rays_first_face(rays, from, points[end].at, STOPS_WITH_DOORS_SHUT, &face);
        if (share > 1) {
            end++;
            continue;
        }
        if (!top_of_face(&face, from, points[end].at, across, &top)) {
            return false;
        }
        Vec3 ground;
        if (is_gentle(&face) && top_of_ground(rays, from, points[end].at, share, &ground)) {
            top = clear_of_ground(route, ground);
        }
        end = insert_point(route, end, top, across);
        if (route_length_m(route) >= shorter_than_m) {
            return false;
        }
    }
    if (backwards) {
        route_reverse(route);
    }
    return end == route->count;
}
