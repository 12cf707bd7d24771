// What the ways of moving share: turning, pace and doors.
#include "motion/walker.h"

#define LONGEST_STEP_M 0.25F // a faster or slower tick takes the same way
#define TURN_EASE_S 0.06F
#define NEAR_TARGET_M 3.0F
#define DOOR_REACH_M 0.6F
#define SHUFFLE_M_PER_S 0.6F

enum {
    MOST_TARGETS_IN_A_TICK = 4,
};

// Returns the cosine of the angle that is left.
static float turn_towards(Walker *walker, Vec3 wanted, float haste, float tick_s)
{
    Vec3 *facing = &walker->body.pose.facing;
    Vec3 to = wanted.y == 0 ? wanted : vec3_unit_or(vec3_flat(wanted), vec3_flat(*facing));
    Vec3 from = facing->y == 0 ? *facing : vec3_unit_or(vec3_flat(*facing), to);
    float cosine = vec3_dot(from, to);
    if (cosine > 0.9998F || vec3_length_squared(to) < 0.5F) {
        *facing = wanted;
        return 1;
    }
    float angle = leftward_angle(from, to);
    haste *= walker->profile.mind->level == EARSHOT_ALERT ? 2 : 1;
    float most = radians_from_degrees(walker->profile.settings->turn_deg_per_s) * haste * tick_s;
    float turn = clamp_f(angle * tick_s / (tick_s + TURN_EASE_S / haste), -most, most);
    *facing = vec3_unit_or(vec3_turned_about_y(from, turn), to);
    return vec3_dot(*facing, to);
}

static bool is_on_navmesh(const Walker *walker)
{
    return walker->body.ground == GROUND_NAVMESH;
}

static bool take_step(Walker *walker, const Terrain *terrain, Vec3 step, bool gives_way)
{
    uint32_t parts = 1 + (uint32_t)(vec3_length(step) / LONGEST_STEP_M);
    Vec3 part = vec3_scale(step, 1 / (float)parts);
    for (uint32_t i = 0; i < parts; i++) {
        if (!(is_on_navmesh(walker) ? by_navmesh_step(walker, terrain, part, gives_way)
                                    : footfall_step(walker, terrain, part))) {
            return i > 0;
        }
    }
    return true;
}

// False while it has to wait for a door, or think again.
static bool clear_the_way(Walker *walker, const MotionContext *context, Vec3 direction, float length_m)
{
    DoorUse *doors = &walker->doors;
    Vec3 at = walker->body.pose.at;
    if (is_on_navmesh(walker) && skirt_is_needed(walker, &context->terrain, direction, length_m)) {
        walker->trip.stalled_s += context->tick_s;
        if (!skirt_lets_it_pass(walker, &context->terrain, length_m)) {
            skirt_begin(walker, &context->terrain);
        }
        return false;
    }
    Obstruction obstruction;
    if (!terrain_obstruction(&context->terrain, at, vec3_add_scaled(at, direction, length_m), PASSAGE_OPEN,
                             &obstruction)) {
        doors->opening = NO_DOOR;
        return true;
    }
    if (context->terrain.doors[obstruction.door] <= walker_may_pass(walker)) {
        doors->waited_s = (doors->opening == obstruction.door ? doors->waited_s : 0) + context->tick_s;
        doors->opening = obstruction.door;
        return false;
    }
    doors->opening = NO_DOOR;
    if (!is_on_navmesh(walker)) {
        return true;
    }
    walker->route.next = walker->route.count = 0;
    trip_setback(walker);
    return false;
}

// Uses up to `seconds`, and returns what is left of them on reaching the target.
static float walk_at(Walker *walker, const MotionContext *context, Vec3 target, float seconds)
{
    Body *body = &walker->body;
    Vec3 from = is_on_navmesh(walker) ? body->nav.at : body->pose.at;
    float distance_m = flat_distance(from, target);
    Vec3 direction = flat_direction(from, target, vec3_flat(body->pose.facing));
    float alignment = turn_towards(walker, direction, 2 - min_f(1, distance_m / NEAR_TARGET_M), seconds);
    float pace = clamp_f(1.25F * alignment, 0, 1); // it turns on the spot, and gathers speed as it comes round
    float speed_m_per_s = walker->intent.speed_m_per_s;
    float length_m = min_f(speed_m_per_s * pace * seconds, distance_m);
    float reach_m = min_f(length_m + DOOR_REACH_M, distance_m + 0.1F);
    if (length_m <= 0 || !clear_the_way(walker, context, direction, reach_m)) {
        return 0;
    }
    Vec3 course =
        length_m < distance_m ? spacing_swerved_course(walker, direction, speed_m_per_s, distance_m) : direction;
    if (!take_step(walker, &context->terrain, vec3_scale(course, length_m), !vec3_equal(course, direction)) &&
        !take_step(walker, &context->terrain, vec3_scale(direction, length_m), false)) {
        walker->detour.bumped = !is_on_navmesh(walker);
        trip_setback(walker);
        return 0;
    }
    trip_note_progress(walker, distance_m, pace * seconds);
    return length_m < distance_m ? 0 : seconds - length_m / (speed_m_per_s * pace);
}

static bool steer(Walker *walker, const MotionContext *context, Vec3 *target)
{
    if (walker->trip.skirts_box) {
        return skirt_steer(walker, context, target);
    }
    if (walker->trip.needs_plan && walker->profile.moves == MOVES_NAVMESH && !is_on_navmesh(walker)) {
        body_rejoin_navmesh(walker, &context->terrain);
    }
    return is_on_navmesh(walker) ? by_navmesh_steer(walker, context, target)
                                 : by_sight_steer(walker, context, walker->trip.goal, target);
}

static void walk(Walker *walker, const MotionContext *context)
{
    float seconds = context->tick_s;
    Vec3 target;
    for (int leg = 0; leg < MOST_TARGETS_IN_A_TICK && seconds > 0 && steer(walker, context, &target); leg++) {
        seconds = walk_at(walker, context, target, seconds);
    }
    if (walker->trip.progress == TRIP_UNDER_WAY && trip_is_hopeless(walker, context->now_s)) {
        trip_end(walker, TRIP_STUCK);
    }
}

// Those who have gathered at one spot make room for each other. One at its post stays put.
static void shuffle_apart(Walker *walker, const MotionContext *context)
{
    float speed_m_per_s = vec3_length(walker->body.swerve);
    if (speed_m_per_s > 0.2F) {
        float length_m = min_f(speed_m_per_s, SHUFFLE_M_PER_S) * context->tick_s;
        take_step(walker, &context->terrain, vec3_scale(walker->body.swerve, length_m / speed_m_per_s), true);
    }
}

void travel_step(Walker *walker, MotionContext *context, uint32_t npc)
{
    Body *body = &walker->body;
    Vec3 from = body->pose.at;
    if (walker->profile.moves == MOVES_HOST) {
        if (walker->trip.progress == TRIP_UNDER_WAY) {
            trip_follow_host(walker, context);
        }
        return;
    }
    if (body->ground != GROUND_NONE) {
        spacing_avoid_neighbours(walker, context, npc);
    } else if (walker->trip.progress == TRIP_UNDER_WAY) {
        trip_end(walker, TRIP_FELL_SHORT);
    }
    if (walker->trip.progress == TRIP_UNDER_WAY && body->stays_aboard) {
        walker->trip.started_s += context->tick_s;
    } else if (walker->trip.progress == TRIP_UNDER_WAY) {
        walk(walker, context);
    } else if (walker->trip.progress == TRIP_NONE) {
        turn_towards(walker, walker->intent.facing, 1, context->tick_s);
        shuffle_apart(walker, context);
    }
    body->velocity = vec3_scale(vec3_flat(vec3_sub(body->pose.at, from)), 1 / context->tick_s);
}
