// The navmesh knows nothing of what moves, or has only just come or gone. A walker that meets such a thing goes by
// sight to a corner of its route beyond it, and plans again from there.
#include "motion/walker.h"

#define CLEAR_OF_BOX_M 1.5F
#define AT_CORNER_M 0.3F
#define PATIENCE_S 2.0F
#define PART_OF_IT_M 0.05F

bool skirt_is_needed(const Walker *walker, const Terrain *terrain, Vec3 direction, float length_m)
{
    Vec3 at = walker->body.pose.at;
    // Round all that the feeler can touch, even up or down a stair.
    const NavSettings *body = &terrain->settings->body;
    Vec3 middle = vec3_raised(vec3_add_scaled(at, direction, length_m / 2), body->height_m / 2);
    Vec3 half = vec3(length_m / 2, body->height_m / 2 + max_f(length_m, body->step_m), body->radius_m);
    if (!unbaked_is_near(terrain->unbaked, middle, vec3_length(half) + PART_OF_IT_M)) {
        return false;
    }
    FeelerHit way = terrain_feel(terrain, at, direction, length_m, PASSAGE_NONE);
    return way.blocked && unbaked_is_near(terrain->unbaked, way.obstacle, PART_OF_IT_M);
}

bool skirt_lets_it_pass(const Walker *walker, const Terrain *terrain, float length_m)
{
    return walker->trip.stalled_s < PATIENCE_S &&
           ride_is_passing(terrain->obstacles, walker->body.pose.at, length_m + terrain->settings->body.radius_m);
}

static bool is_beyond_box(const Walker *walker, const Terrain *terrain, Vec3 corner)
{
    return flat_distance(walker->body.pose.at, corner) > CLEAR_OF_BOX_M &&
           !unbaked_is_near(terrain->unbaked, corner, AT_CORNER_M);
}

void skirt_begin(Walker *walker, const Terrain *terrain)
{
    WalkRoute *route = &walker->route;
    while (route->next + 1 < route->count && !is_beyond_box(walker, terrain, route->corners[route->next])) {
        route->next++;
    }
    body_leave_navmesh(walker);
    walker->doors.opening = NO_DOOR;
    walker->detour = (Detour){.failures = walker->detour.failures};
    walker->trip.skirts_box = true;
    trip_setback(walker);
}

bool skirt_steer(Walker *walker, const MotionContext *context, Vec3 *target)
{
    Vec3 corner = walker->route.corners[walker->route.next];
    if (!by_sight_steer(walker, context, corner, target)) {
        return false;
    }
    if (walker->detour.side || walker->detour.sidestepping ||
        flat_distance(walker->body.pose.at, *target) > AT_CORNER_M) {
        return true;
    }
    walker->trip.skirts_box = false;
    walker->trip.needs_plan = true;
    if (flat_distance(*target, corner) > 0 && flat_distance(corner, walker->route.end.at) < AT_CORNER_M) {
        trip_end(walker, TRIP_ARRIVED); // the box stands on the goal
    }
    return false;
}
