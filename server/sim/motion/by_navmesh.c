// Following a route over the navmesh.
#include "motion/walker.h"

#define AT_CORNER_M 0.01F
#define AT_LINK_M 0.15F
#define WORTH_CLIMBING_M 0.3F // nearer to the goal
#define SHORTCUT_EVERY_M 4.0F // and more often near a corner
#define NEAR_CORNER_M 0.8F
#define NEAR_ENOUGH_M 1.0F // a goal this little off the navmesh is merely close to a wall

// A ray for the real floor costs as much as all the rest of a step, so it is cast only this often.
#define RAY_ON_LEVEL_GROUND_M 1.2F
#define RAY_NEAR_UNBAKED_M 0.3F // where the navmesh may be wrong to call the ground level
#define RAY_ON_A_SLOPE_M 0.12F
#define STEEPEST_NORMAL_Y 0.5F // a steeper face is the side of a groove, and no floor

static void restart_progress(Trip *trip)
{
    trip->closest_m = INFINITY;
    trip->stalled_s = 0;
}

static bool find_end(Walker *walker, const Terrain *terrain, NavPoint *end)
{
    return nav_nearest_reachable(terrain->query, walker->body.nav, walker->trip.goal, walker_rights(walker), end);
}

// Whoever has stepped down from their post has to get back to it.
static bool choose_end(Walker *walker, const Terrain *terrain)
{
    Trip *trip = &walker->trip;
    bool found = find_end(walker, terrain, &walker->route.end);
    float gain_m = found ? vec3_distance(walker->route.end.at, trip->goal) - WORTH_CLIMBING_M : INFINITY;
    if (gain_m > 0 && is_routine(walker->intent.activity)) {
        NavPoint end;
        trip->is_stranded = true;
        trip->is_stranded =
            find_end(walker, terrain, &end) && vec3_distance(end.at, trip->goal) < min_f(gain_m, NEAR_ENOUGH_M);
        walker->route.end = trip->is_stranded ? end : walker->route.end;
    }
    return found || trip->is_stranded;
}

// If so, that is the route's end, and the nearest point to it need not be looked for.
static bool goal_lies_straight_ahead(Walker *walker, const Terrain *terrain)
{
    NavPoint end;
    if (!nav_line_reaches(terrain->query, walker->body.nav, walker->trip.goal, walker_rights(walker), &end) ||
        fabsf(end.at.y - walker->trip.goal.y) > WORTH_CLIMBING_M) {
        return false;
    }
    walker->route.end = end;
    return true;
}

// Most goals lie straight ahead. For the rest, it keeps to the old route until its search has had its turn.
static void plan(Walker *walker, const Terrain *terrain)
{
    WalkRoute *route = &walker->route;
    walker->trip.needs_plan = walker->trip.is_stranded = false;
    bool is_straight = goal_lies_straight_ahead(walker, terrain);
    if (!is_straight && !choose_end(walker, terrain)) {
        trip_end(walker, TRIP_FELL_SHORT);
        return;
    }
    route->wants_search =
        !is_straight && !nav_line_is_clear(terrain->query, walker->body.nav, route->end.at, walker_rights(walker));
    if (!route->wants_search) {
        route->corners[0] = route->end.at;
        route->next = 0;
        route->count = 1;
        route->link = (NavLink){0};
        restart_progress(&walker->trip);
    }
}

void by_navmesh_take_route(Walker *walker, NavQuery *query)
{
    WalkRoute *route = &walker->route;
    route->wants_search = vec3_distance(route->searched_end, route->end.at) > 0;
    route->count = nav_search_corners(query, route->corners, ROUTE_CORNERS, &route->link);
    route->next = 0;
    route->shortcut_in_m = 0;
    restart_progress(&walker->trip);
}

static bool is_at(const Walker *walker, const Terrain *terrain, Vec3 point, float within_m)
{
    Vec3 at = walker->body.nav.at;
    return flat_distance(at, point) <= within_m &&
           fabsf(at.y - point.y) < terrain->settings->body.height_m / 2 + within_m / 2;
}

static bool end_is_the_goal(const Walker *walker, const Terrain *terrain)
{
    return flat_distance(walker->route.end.at, walker->trip.goal) <= NEAR_ENOUGH_M &&
           terrain_same_storey(terrain, walker->route.end.at, walker->trip.goal);
}

// Detour's corridors bend at the corners of polygons in open ground, and a crowd cannot all touch one corner.
static bool can_cut_corner(Walker *walker, const Terrain *terrain)
{
    WalkRoute *route = &walker->route;
    if (route->shortcut_in_m > 0 || route->next + 1 == route->count) {
        return false;
    }
    if (nav_line_is_clear(terrain->query, walker->body.nav, route->corners[route->next + 1], walker_rights(walker))) {
        return true;
    }
    float corner_m = flat_distance(walker->body.nav.at, route->corners[route->next]);
    route->shortcut_in_m = clamp_f(corner_m - NEAR_CORNER_M, 0.15F, SHORTCUT_EVERY_M);
    return false;
}

static void pass_corners(Walker *walker, const Terrain *terrain)
{
    WalkRoute *route = &walker->route;
    Body *body = &walker->body;
    for (; route->next < route->count; route->next++) {
        if (is_at(walker, terrain, route->corners[route->next], AT_CORNER_M)) {
            // A hair short of a sharp corner, the way on is into the wall.
            body->nav = nav_slide(terrain->query, body->nav, route->corners[route->next]);
            body->room.radius_m = 0;
        } else if (!can_cut_corner(walker, terrain)) {
            return;
        }
        restart_progress(&walker->trip);
    }
}

static bool has_got_there(const Walker *walker, const Terrain *terrain)
{
    const WalkRoute *route = &walker->route;
    // With corners still to go, it may be close but on the wrong side of a wall.
    return !route->wants_search && route->link.takes_s == 0 && route->next + 1 >= route->count &&
           is_at(walker, terrain, route->end.at, max_f(walker->trip.within_m, AT_CORNER_M)) &&
           (end_is_the_goal(walker, terrain) || is_at(walker, terrain, route->end.at, AT_CORNER_M));
}

bool by_navmesh_steer(Walker *walker, const MotionContext *context, Vec3 *target)
{
    const Terrain *terrain = &context->terrain;
    WalkRoute *route = &walker->route;
    if (walker->trip.needs_plan) {
        plan(walker, terrain);
    }
    if (walker->trip.progress != TRIP_UNDER_WAY) {
        return false;
    }
    if (route->link.takes_s > 0 && route->count > 0 && is_at(walker, terrain, route->link.from, AT_LINK_M)) {
        walker->body.pose.facing = flat_direction(route->link.from, route->link.to, walker->body.pose.facing);
        crossing_begin(walker, route->link);
        return false;
    }
    pass_corners(walker, terrain);
    if (has_got_there(walker, terrain)) {
        trip_end(walker, end_is_the_goal(walker, terrain) ? TRIP_ARRIVED : TRIP_FELL_SHORT);
        return false;
    }
    if (route->next == route->count) {
        // A full route was cut short for lack of room. Any other has failed.
        if (!route->wants_search && route->count < ROUTE_CORNERS) {
            trip_setback(walker);
        }
        walker->trip.needs_plan = !route->wants_search;
        return false;
    }
    *target = route->corners[route->next];
    return true;
}

// Flat ground under the feet, on a polygon that is not level, is a stair: the next step may be anywhere.
static bool floor_is_known(const Body *body, Vec3 at, bool is_near_unbaked)
{
    float moved_m = flat_distance(body->floor.at, at);
    if (body->floor.normal.y < 0.999F) {
        return body->floor.normal.y > STEEPEST_NORMAL_Y && moved_m < RAY_ON_A_SLOPE_M;
    }
    return moved_m < (is_near_unbaked ? RAY_NEAR_UNBAKED_M : RAY_ON_LEVEL_GROUND_M) && body->room.is_level;
}

static bool bears_feet(const RayHit *floor, float feet_y, float step_m)
{
    return floor->normal.y > STEEPEST_NORMAL_Y && floor->at.y >= feet_y - step_m;
}

// The navmesh bridges cracks and grooves that are narrower than a cell or two, and so must the feet.
static bool find_floor(const Terrain *terrain, Vec3 at, float feet_y, RayHit *floor)
{
    const NavSettings *size = &terrain->settings->body;
    float below_m = 2 * size->step_m + 0.1F;
    bool found = terrain_floor(terrain, at, size->height_m / 2, below_m, floor);
    if (found && bears_feet(floor, feet_y, size->step_m)) {
        return true;
    }
    for (int side = -1; side <= 1; side += 2) {
        RayHit beside;
        Vec3 offset = vec3_scale(vec3(1.5F, 0, 1.3F), (float)side * size->cell_m);
        if (terrain_floor(terrain, vec3_add(at, offset), size->height_m / 2, below_m, &beside) &&
            bears_feet(&beside, feet_y, size->step_m) && beside.at.y <= feet_y + size->step_m) {
            *floor = (RayHit){.at = vec3(at.x, beside.at.y, at.z)};
            return true;
        }
    }
    return found;
}

static Vec3 on_the_floor(Body *body, const Terrain *terrain, Vec3 at, bool is_near_unbaked)
{
    if (!floor_is_known(body, at, is_near_unbaked)) {
        // On long, thin polygons over hills the navmesh's height can be out by more than a body's.
        float feet_y = body->pose.at.y;
        if (!find_floor(terrain, at, feet_y, &body->floor) &&
            !find_floor(terrain, vec3(at.x, feet_y, at.z), feet_y, &body->floor)) {
            body->room.radius_m = 0; // so that the next step starts from the navmesh's height
            body->floor = (RayHit){.at = vec3(at.x, feet_y, at.z)};
        }
        return body->floor.at;
    }
    Vec3 moved = vec3_flat(vec3_sub(at, body->floor.at));
    return vec3(at.x, body->floor.at.y - vec3_dot(moved, body->floor.normal) / body->floor.normal.y, at.z);
}

// One who has been jostled off its route may have forbidden ground between it and its next corner. A route itself
// only grazes that.
static bool strays_off_limits(const Walker *walker, const Terrain *terrain, NavPoint to)
{
    NavRights rights = walker_rights(walker);
    rights.costs = NAV_NO_COSTS;
    return nav_ground_worsens(terrain->query, walker->body.nav, to.polygon, rights) &&
           !nav_ground_worsens(terrain->query, to, to.polygon, rights);
}

bool by_navmesh_step(Walker *walker, const Terrain *terrain, Vec3 step, bool gives_way)
{
    Body *body = &walker->body;
    float length_m = vec3_length(step);
    float off_m = vec3_length(body->off_navmesh);
    NavPoint nav = {off_m > 0 ? body->nav.at : vec3_add(body->nav.at, step), body->nav.polygon};
    NavRoom room = {body->room.radius_m - length_m, body->room.is_level};
    if (room.radius_m <= 0) {
        nav = nav_step(terrain->query, body->nav, nav.at, &room);
    }
    if (nav_is_costly(terrain->query, nav.polygon) &&
        (gives_way ? nav_ground_worsens(terrain->query, body->nav, nav.polygon, walker_rights(walker))
                   : strays_off_limits(walker, terrain, nav))) {
        return false;
    }
    Vec3 off = off_m > length_m ? vec3_scale(body->off_navmesh, 1 - length_m / off_m) : vec3(0, 0, 0);
    Vec3 at = vec3_add(nav.at, off);
    Vec3 level = vec3(at.x, body->pose.at.y, at.z);
    bool is_near_unbaked = unbaked_is_near(terrain->unbaked, at, terrain->settings->body.height_m);
    Obstruction obstruction;
    if (terrain_obstruction(terrain, body->pose.at, level, PASSAGE_OPEN, &obstruction) ||
        (is_near_unbaked && terrain_walled(terrain, body->pose.at, level))) {
        return false;
    }
    body->nav = nav;
    body->room = room;
    body->off_navmesh = off;
    body->pose.at = on_the_floor(body, terrain, at, is_near_unbaked);
    body->nav.at.y = body->pose.at.y;
    walker->route.shortcut_in_m -= length_m;
    return true;
}
