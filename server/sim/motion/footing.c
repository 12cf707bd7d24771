// Keeping a body on its feet while the level changes round it, or moves under it.
#include "motion/walker.h"

#define FARTHEST_RESCUE_M 10.0F
#define FIRST_RING_M 0.4F
#define RING_GROWTH 1.3F
#define ABOARD_S 0.3F // after it was last carried: a game may move a ship less often than the server ticks
#define FASTEST_TO_LEAVE_M_PER_S 2.5F // it walks off an escalator, but jumps from no van
#define OFF_A_DECK_M 0.3F             // a post or a patrol point may be drawn a little above it

enum {
    DIRECTIONS = 8,
};

// From inside a solid, the first face on the way out is seen from behind.
static bool can_get_out_to(const Terrain *terrain, Vec3 from, Vec3 to)
{
    float waist_m = terrain->settings->body.height_m / 2;
    const Rays *rays = terrain->level->rays;
    RayHit hit = {.at = vec3_raised(from, waist_m)};
    Vec3 end = vec3_raised(to, waist_m);
    Vec3 nudge = vec3_scale(flat_direction(from, to, vec3(0, 0, 0)), 0.01F);
    for (int face = 0; face < 4; face++) {
        if (!rays_first_hit(rays, vec3_add(hit.at, nudge), end, STOPS_BODIES, &hit)) {
            return true;
        }
        if (!hit.from_behind) {
            break;
        }
    }
    return false;
}

static bool find_way_out(const Terrain *terrain, Vec3 at, Vec3 *feet)
{
    for (int ring = 0; FIRST_RING_M * powf(RING_GROWTH, (float)ring) < FARTHEST_RESCUE_M; ring++) {
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            Vec3 outwards = vec3_turned_about_y(vec3(1, 0, 0), (float)direction * 2 * PI_F / DIRECTIONS);
            Vec3 beside = vec3_add_scaled(at, outwards, FIRST_RING_M * powf(RING_GROWTH, (float)ring));
            if (placement_in_line(terrain, beside, 2 * terrain->settings->body.step_m, feet) &&
                can_get_out_to(terrain, at, *feet)) {
                return true;
            }
        }
    }
    return false;
}

// It falls to the floor below, gets out of what has appeared round it, or else scrambles to the nearest floor.
bool footing_find_refuge(const Terrain *terrain, Vec3 at, Vec3 *feet)
{
    RayHit below;
    if (terrain_floor(terrain, at, 0.1F, LEVEL_MAX_EXTENT_M, &below)) {
        if (placement_in_line(terrain, below.at, 0.1F, feet) || find_way_out(terrain, below.at, feet)) {
            return true;
        }
    }
    NavPoint nearest;
    return terrain->query && nav_nearest(terrain->query, at, FARTHEST_RESCUE_M, &nearest) &&
           placement_in_line(terrain, nearest.at, 0.1F, feet);
}

// The navmesh bridges narrow cracks, and nobody is to fall through one.
static bool can_stay(const Terrain *terrain, Vec3 at)
{
    const NavSettings *body = &terrain->settings->body;
    Vec3 aside = vec3_scale(vec3(1.5F, 0, 1.3F), body->cell_m);
    Vec3 feet;
    return placement_in_line(terrain, at, body->step_m, &feet) ||
           (placement_in_line(terrain, vec3_add(at, aside), body->step_m, &feet) &&
            placement_in_line(terrain, vec3_sub(at, aside), body->step_m, &feet));
}

void footing_find(Walker *walker, const Terrain *terrain)
{
    Pose pose = walker->body.pose;
    Vec3 feet;
    bool had_ground = walker->body.ground != GROUND_NONE;
    if (had_ground && !can_stay(terrain, pose.at) && footing_find_refuge(terrain, pose.at, &feet)) {
        crossing_begin_rescue(walker, feet);
    } else {
        body_place(walker, terrain, pose);
    }
    walker->trip.skirts_box &= walker->body.ground == GROUND_FLOOR;
    walker->trip.needs_plan = true;
    walker->lane = (Lane){0};
}

// A leap goes on through the air, but a climb needs what it climbs.
static bool has_lost_its_hold(const NavLink *link, const Terrain *terrain)
{
    Vec3 top = link->from.y > link->to.y ? link->from : link->to;
    return link->takes_s > 0 && (link->kind == LINK_LADDER || link->kind == LINK_CLIMB_UP) &&
           unbaked_is_near(terrain->unbaked, top, terrain->settings->body.step_m) && !can_stay(terrain, top);
}

bool footing_keep(Walker *walker, const MotionContext *context)
{
    Body *body = &walker->body;
    if (body->aboard_ticks > 0 && --body->aboard_ticks == 0) {
        body->stays_aboard = false;
        footing_find(walker, &context->terrain);
    }
    if (walker->route.plan_in_ticks > 0 && --walker->route.plan_in_ticks == 0) {
        walker->trip.needs_plan = true;
    }
    if ((body->footing_in_ticks > 0 && --body->footing_in_ticks == 0) ||
        has_lost_its_hold(&walker->crossing.link, &context->terrain)) {
        footing_find(walker, &context->terrain);
    }
    if (walker->crossing.link.takes_s > 0) {
        crossing_step(walker, context);
        return false;
    }
    return body->footing_in_ticks == 0;
}

static bool is_aboard(const Carriage *carriage, Vec3 at)
{
    return box_distance_m(&carriage->box, at) <= OFF_A_DECK_M;
}

static bool routine_is_aboard(const RoutineState *routine_state, const Carriage *carriage)
{
    uint32_t count = routine_state->routine.patrol.count;
    bool aboard = count > 0 || is_aboard(carriage, routine_state->post.at);
    for (uint32_t i = 0; aboard && i < count; i++) {
        aboard = is_aboard(carriage, routine_point(routine_state, i).at);
    }
    return aboard;
}

static Vec3 carried_direction(const Carriage *carriage, Vec3 direction)
{
    return transform_direction(&carriage->to, transform_direction_back(&carriage->from, direction));
}

static Pose carried_pose(const Carriage *carriage, Pose pose)
{
    return (Pose){carriage_point(carriage, pose.at), carriage_facing(carriage, pose.facing)};
}

static void carry_frame(Transform *frame, const Carriage *carriage)
{
    frame->at = carriage_point(carriage, frame->at);
    for (int axis = 0; axis < 3; axis++) {
        frame->axes[axis] = vec3_unit_or(carried_direction(carriage, frame->axes[axis]), frame->axes[axis]);
    }
}

static void carry_routine(Walker *walker, const Carriage *carriage)
{
    RoutineState *routine_state = &walker->routine_state;
    routine_state->post = carried_pose(carriage, routine_state->post);
    if (is_routine(walker->intent.activity)) {
        walker->trip.goal = carriage_point(carriage, walker->trip.goal);
        walker->intent.to = carriage_point(carriage, walker->intent.to);
        walker->intent.facing = carriage_facing(carriage, walker->intent.facing);
        walker->reaction.gaze = carriage_facing(carriage, walker->reaction.gaze);
    }
}

void footing_carry(Walker *walker, const Carriage *carriage, bool patrol_has_moved, float tick_s)
{
    NavLink *link = &walker->crossing.link;
    if (link->takes_s > 0) {
        if (!is_aboard(carriage, link->from) || !is_aboard(carriage, link->to)) {
            return;
        }
        link->from = carriage_point(carriage, link->from);
        link->to = carriage_point(carriage, link->to);
    }
    Body *body = &walker->body;
    Pose pose = carried_pose(carriage, body->pose);
    bool is_fast = vec3_distance(pose.at, body->pose.at) > FASTEST_TO_LEAVE_M_PER_S * tick_s;
    body->stays_aboard =
        is_fast && (walker->trip.progress != TRIP_UNDER_WAY || !is_aboard(carriage, walker->trip.goal));
    if (patrol_has_moved && is_aboard(carriage, walker->trip.goal)) {
        carry_routine(walker, carriage);
    } else if (!patrol_has_moved && routine_is_aboard(&walker->routine_state, carriage)) {
        carry_routine(walker, carriage);
        carry_frame(&walker->routine_state.frame, carriage);
    }
    body->pose = pose;
    body->aboard_ticks = 1 + (uint32_t)(ABOARD_S / tick_s);
    if (body->ground == GROUND_NAVMESH) {
        body_leave_navmesh(walker);
        walker->detour = (Detour){0};
        walker->trip.needs_plan = true;
    }
    Detour *detour = &walker->detour;
    detour->target = carriage_point(carriage, detour->target);
    detour->edge = carriage_point(carriage, detour->edge);
    detour->into = carriage_facing(carriage, detour->into);
    detour->course = carriage_facing(carriage, detour->course);
    walker->lane = (Lane){0};
}
