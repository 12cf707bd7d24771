#include "level/acoustics/route.h"

#include <string.h>

// How far past a door's face the next ray starts.
#define PAST_FACE_M 0.003F

float route_length_m(const Route *route)
{
    float length_m = 0;
    for (uint32_t i = 1; i < route->count; i++) {
        length_m += vec3_distance(route->points[i - 1].at, route->points[i].at);
    }
    return length_m;
}

void route_copy(Route *to, const Route *from)
{
    to->count = from->count;
    memcpy(to->points, from->points, from->count * sizeof *from->points);
}

void route_reverse(Route *route)
{
    for (uint32_t i = 0; i < route->count / 2; i++) {
        Waypoint point = route->points[i];
        route->points[i] = route->points[route->count - 1 - i];
        route->points[route->count - 1 - i] = point;
    }
}

bool door_set_has(const DoorSet *set, int32_t door)
{
    for (uint32_t i = 0; i < set->count; i++) {
        if (set->doors[i] == door) {
            return true;
        }
    }
    return false;
}

void door_set_add(DoorSet *set, int32_t door)
{
    if (door != NO_DOOR && set->count < ROUTE_MAX_DOORS && !door_set_has(set, door)) {
        set->doors[set->count++] = door;
    }
}

// Finds the next face of a door, and moves `from` beyond it.
static bool next_door_face(const Rays *rays, Vec3 *from, Vec3 to, RayHit *hit)
{
    if (vec3_distance_squared(*from, to) == 0 || !rays_first_hit(rays, *from, to, STOPS_AS_SHUT_DOOR, hit)) {
        return false;
    }
    float depth_m = vec3_dot(vec3_sub(hit->at, to), hit->normal);
    *from = depth_m > PAST_FACE_M ? vec3_lerp(hit->at, to, PAST_FACE_M / depth_m) : to;
    return true;
}

void door_set_add_crossed(DoorSet *set, const Rays *rays, Vec3 from, Vec3 to)
{
    RayHit hit;
    for (int face = 0; face < 2 * ROUTE_MAX_DOORS && next_door_face(rays, &from, to, &hit); face++) {
        door_set_add(set, hit.door);
    }
}

static bool hits_other_door(const Air *air, Vec3 from, Vec3 to, Vec3 *hit_at)
{
    RayHit hit;
    for (int face = 0; face < 2 * ROUTE_MAX_DOORS && next_door_face(air->rays, &from, to, &hit); face++) {
        if (!door_set_has(&air->passable, hit.door)) {
            *hit_at = hit.at;
            return true;
        }
    }
    return false;
}

bool air_blocked(const Air *air, Vec3 from, Vec3 to)
{
    if (air->passable.count == 0) {
        return rays_blocked(air->rays, from, to, STOPS_WITH_DOORS_SHUT);
    }
    Vec3 hit_at;
    return rays_blocked(air->rays, from, to, STOPS_AIR) || hits_other_door(air, from, to, &hit_at);
}

bool air_first_hit(const Air *air, Vec3 from, Vec3 to, Vec3 *hit_at)
{
    bool all_shut = air->passable.count == 0;
    float share = rays_clear_share(air->rays, from, to, all_shut ? STOPS_WITH_DOORS_SHUT : STOPS_AIR);
    bool found = share <= 1;
    *hit_at = found ? vec3_lerp(from, to, share) : to;
    return (!all_shut && hits_other_door(air, from, *hit_at, hit_at)) || found;
}
