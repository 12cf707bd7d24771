// What the ways of moving share: turning, pace, doors, and noticing that a trip is getting nowhere.
#include "motion/walker.h"

#define LONGEST_STEP_M 0.25F // a faster or slower tick takes the same way
#define TURN_EASE_S 0.06F
#define NEAR_TARGET_M 3.0F
#define DOOR_REACH_M 0.6F
#define STALL_S 1.0F
#define BARGE_S 0.5F
#define GAIN_M 0.02F
#define HOST_ARRIVES_M 1.0F
#define STROLL_M_PER_S 2.0F // below which it glances at others half as often
#define SHUFFLE_M_PER_S 0.6F

enum {
    MOST_SETBACKS = 6,
    MOST_TARGETS_IN_A_TICK = 4,
};

static void settle_on(Body *body, Placement placement)
{
    *body = (Body){.pose = {placement.feet, body->pose.facing}, .ground = placement.ground, .nav = placement.nav};
    Vec3 off = vec3_flat(vec3_sub(placement.feet, placement.nav.at));
    if (placement.ground == GROUND_NAVMESH && vec3_length(off) > 1e-3F) {
        body->off_navmesh = off;
    }
}

void body_place(Walker *walker, const Terrain *terrain, Pose pose)
{
    Moves moves = walker->persona.moves;
    walker->body.pose = pose;
    if (moves == MOVES_NAVMESH || moves == MOVES_SIGHT) {
        settle_on(&walker->body, place_on_floor(terrain, pose.at, moves == MOVES_NAVMESH));
    } else {
        walker->body.ground = moves == MOVES_HOST ? GROUND_FLOOR : GROUND_NONE;
    }
}

bool walker_on_navmesh(const Walker *walker, const Terrain *terrain, NavPoint *point)
{
    if (walker->persona.moves == MOVES_HOST) {
        return terrain->query && nav_nearest(terrain->query, walker->body.pose.at, 1.5F, point);
    }
    *point = walker->body.nav;
    return walker->body.ground == GROUND_NAVMESH;
}

void trip_start(Walker *walker, const Moment *moment, Vec3 goal, float within_m)
{
    const Trip before = walker->trip;
    // A goal that has only shifted is no reason to forget which way round an obstacle it was going.
    bool shifted = before.progress == TRIP_UNDER_WAY &&
                   vec3_distance(before.goal, goal) < 0.5F * vec3_distance(walker->body.pose.at, goal);
    walker->trip = (Trip){
        .progress = TRIP_UNDER_WAY,
        .goal = goal,
        .within_m = within_m,
        .needs_plan = true,
        .started_s = moment->now_s,
        .gained_s = before.gained_s,
        .closest_m = INFINITY,
        .setbacks = shifted ? before.setbacks : 0,
        .setback_m = before.setback_m,
    };
    if (shifted) {
        walker->detour.closest_m +=
            flat_distance(walker->detour.edge, goal) - flat_distance(walker->detour.edge, before.goal);
    } else {
        walker->detour = (Detour){.failures = walker->detour.failures};
        walker->route.next = walker->route.count = 0;
    }
}

void trip_end(Walker *walker, Progress progress)
{
    walker->trip.progress = progress;
    walker->detour.failures = progress == TRIP_ARRIVED ? 0 : walker->detour.failures + (progress == TRIP_STUCK);
    walker->route.wants_search = false;
    walker->doors.opening = NO_DOOR;
}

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
    float angle = atan2f(vec3_dot(left_of(from), to), cosine);
    haste *= walker->persona.mind->level == ALERT_ALERT ? 2 : 1;
    float most = radians_from_degrees(walker->persona.settings->turn_deg_per_s) * haste * tick_s;
    float turn = clamp_f(angle * tick_s / (tick_s + TURN_EASE_S / haste), -most, most);
    *facing = vec3_unit_or(vec3_turned_about_y(from, turn), to);
    return vec3_dot(*facing, to);
}

static bool is_on_navmesh(const Walker *walker)
{
    return walker->body.ground == GROUND_NAVMESH;
}

static bool take_step(Walker *walker, const Terrain *terrain, Vec3 step)
{
    uint32_t parts = 1 + (uint32_t)(vec3_length(step) / LONGEST_STEP_M);
    Vec3 part = vec3_scale(step, 1 / (float)parts);
    for (uint32_t i = 0; i < parts; i++) {
        if (!(is_on_navmesh(walker) ? navmesh_step : sight_step)(walker, terrain, part)) {
            return i > 0;
        }
    }
    return true;
}

void trip_setback(Walker *walker)
{
    Trip *trip = &walker->trip;
    float goal_m = vec3_distance(walker->body.pose.at, trip->goal);
    if (trip->setbacks == 0 || goal_m < trip->setback_m - 1) {
        trip->setbacks = 0;
        trip->setback_m = goal_m;
    }
    trip->setbacks++;
    trip->barging_s = BARGE_S * (float)trip->setbacks;
    trip->needs_plan = true;
    trip->closest_m = INFINITY;
    trip->stalled_s = 0;
}

// The navmesh knows nothing of the game's boxes.
static void leave_navmesh(Walker *walker)
{
    walker->body.ground = GROUND_FLOOR;
    walker->route.wants_search = false;
    walker->detour.side = 0;
    walker->trip.by_sight = true;
    trip_setback(walker);
}

static bool rejoin_navmesh(Walker *walker, const Terrain *terrain)
{
    Placement placement = place_on_floor(terrain, walker->body.pose.at, true);
    if (placement.ground != GROUND_NAVMESH || flat_distance(placement.feet, walker->body.pose.at) > 0) {
        return false;
    }
    settle_on(&walker->body, placement);
    walker->route.next = walker->route.count = 0;
    walker->trip.by_sight = false;
    walker->trip.needs_plan = true;
    return true;
}

// False while it has to wait for a door, or think again.
static bool clear_the_way(Walker *walker, const Moment *moment, Vec3 direction, float length_m)
{
    Doorwork *doors = &walker->doors;
    Vec3 at = walker->body.pose.at;
    Hindrance hindrance;
    if (!terrain_hindrance(&moment->terrain, at, vec3_add_scaled(at, direction, length_m), PASSAGE_OPEN, &hindrance)) {
        doors->opening = NO_DOOR;
        return true;
    }
    if (hindrance.door != NO_DOOR && moment->terrain.doors[hindrance.door] <= walker_may_pass(walker)) {
        doors->waited_s = (doors->opening == hindrance.door ? doors->waited_s : 0) + moment->tick_s;
        doors->opening = hindrance.door;
        return false;
    }
    doors->opening = NO_DOOR;
    if (!is_on_navmesh(walker)) {
        return true;
    }
    if (hindrance.door == NO_DOOR) {
        leave_navmesh(walker);
        return false;
    }
    walker->route.next = walker->route.count = 0;
    trip_setback(walker);
    return false;
}

// Others may slow it and push it aside, but never turn it back, and they matter less as it gets to the spot.
static Vec3 swerved(const Walker *walker, Vec3 direction, float speed_m_per_s, float distance_m)
{
    Vec3 swerve = walker->body.swerve;
    if ((swerve.x == 0 && swerve.z == 0) || walker->trip.stalled_s > STALL_S / 2 || walker->trip.barging_s > 0) {
        return direction;
    }
    float heed = min_f(1, 2 * distance_m) / speed_m_per_s;
    float ahead = clamp_f(1 + heed * vec3_dot(swerve, direction), 0.3F, 1);
    float aside = clamp_f(heed * vec3_dot(swerve, left_of(direction)), -1, 1);
    Vec3 course = vec3_add_scaled(vec3_scale(direction, ahead), left_of(direction), aside);
    return vec3_scale(course, 1 / max_f(1, vec3_length(course)));
}

static void watch_progress(Walker *walker, float distance_m, float effort_s)
{
    Trip *trip = &walker->trip;
    trip->barging_s -= effort_s;
    if (distance_m < trip->closest_m - GAIN_M) {
        trip->closest_m = distance_m;
        trip->stalled_s = 0;
    } else if ((trip->stalled_s += effort_s) > STALL_S) {
        trip_setback(walker);
    }
}

// Uses up to `seconds`, and returns what is left of them on reaching the target.
static float walk_at(Walker *walker, const Moment *moment, Vec3 target, float seconds)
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
    if (length_m <= 0 || !clear_the_way(walker, moment, direction, reach_m)) {
        walker->trip.stalled_s += distance_m > 0 ? 0 : seconds;
        return 0;
    }
    Vec3 course = length_m < distance_m ? swerved(walker, direction, speed_m_per_s, distance_m) : direction;
    if (!take_step(walker, &moment->terrain, vec3_scale(course, length_m)) &&
        !take_step(walker, &moment->terrain, vec3_scale(direction, length_m))) {
        walker->detour.bumped = !is_on_navmesh(walker);
        trip_setback(walker);
        return 0;
    }
    watch_progress(walker, distance_m, pace * seconds);
    return length_m < distance_m ? 0 : seconds - length_m / (speed_m_per_s * pace);
}

// The first corner of its route that is well clear of where it met the box.
static Vec3 point_beyond_box(Walker *walker, const Terrain *terrain)
{
    Route *route = &walker->route;
    for (; route->next + 1 < route->count; route->next++) {
        Vec3 corner = route->corners[route->next];
        Hindrance hindrance;
        if (!terrain_hindrance(terrain, route->corners[route->next + 1], corner, PASSAGE_NONE, &hindrance)) {
            return corner;
        }
    }
    return route->next < route->count ? route->corners[route->next] : walker->trip.goal;
}

static bool steer(Walker *walker, const Moment *moment, Vec3 *target)
{
    const Terrain *terrain = &moment->terrain;
    Trip *trip = &walker->trip;
    if (trip->by_sight) {
        Vec3 beyond = point_beyond_box(walker, terrain);
        if (!sight_steer(walker, moment, beyond, target)) {
            return false;
        }
        if (walker->detour.side || flat_distance(walker->body.pose.at, *target) > 0.3F) {
            return true;
        }
        trip->by_sight = false;
        trip->needs_plan = true;
        if (flat_distance(*target, beyond) > 0 && walker->route.next + 1 >= walker->route.count) {
            trip_end(walker, TRIP_ARRIVED);
            return false;
        }
    }
    if (trip->needs_plan && walker->persona.moves == MOVES_NAVMESH && terrain->query && !is_on_navmesh(walker)) {
        rejoin_navmesh(walker, terrain);
    }
    return is_on_navmesh(walker) ? navmesh_steer(walker, moment, target)
                                 : sight_steer(walker, moment, trip->goal, target);
}

static void walk(Walker *walker, const Moment *moment)
{
    float seconds = moment->tick_s;
    Vec3 target;
    for (int leg = 0; leg < MOST_TARGETS_IN_A_TICK && seconds > 0 && steer(walker, moment, &target); leg++) {
        seconds = walk_at(walker, moment, target, seconds);
    }
    if (walker->trip.progress == TRIP_UNDER_WAY && walker->trip.setbacks > MOST_SETBACKS) {
        trip_end(walker, TRIP_STUCK);
    }
}

static void follow_host(Walker *walker, const Moment *moment)
{
    Trip *trip = &walker->trip;
    float distance_m = flat_distance(walker->body.pose.at, trip->goal);
    if (distance_m <= max_f(trip->within_m, HOST_ARRIVES_M) &&
        fabsf(walker->body.pose.at.y - trip->goal.y) <= moment->terrain.settings->body.height_m) {
        trip_end(walker, TRIP_ARRIVED);
    } else if (distance_m < trip->closest_m - 0.25F) {
        trip->gained_s = isfinite(trip->closest_m) ? moment->now_s : trip->gained_s;
        trip->closest_m = distance_m;
    }
}

// Those who have gathered at one spot make room for each other. One at its post stays put.
static void shuffle_apart(Walker *walker, const Moment *moment)
{
    float speed_m_per_s = vec3_length(walker->body.swerve);
    if (speed_m_per_s > 0.2F) {
        float length_m = min_f(speed_m_per_s, SHUFFLE_M_PER_S) * moment->tick_s;
        take_step(walker, &moment->terrain, vec3_scale(walker->body.swerve, length_m / speed_m_per_s));
    }
}

static void mind_the_others(Walker *walker, Moment *moment, uint32_t npc)
{
    bool walking = walker->trip.progress == TRIP_UNDER_WAY;
    bool strolling = walker->intent.speed_m_per_s < STROLL_M_PER_S;
    if (!walking && is_routine(walker->intent.activity)) {
        walker->body.swerve = vec3(0, 0, 0);
    } else if ((moment->tick + walker->beat) % (moment->ticks_per_glance * (strolling ? 2 : 1)) == 0) {
        Vec3 velocity = vec3_scale(vec3_flat(walker->body.pose.facing), walker->intent.speed_m_per_s);
        if (glance_at_others(walker, moment, npc, velocity) &&
            !terrain_walled(&moment->terrain, walker->body.pose.at, walker->trip.goal)) {
            trip_end(walker, TRIP_ARRIVED);
        }
    }
}

void travel(Walker *walker, Moment *moment, uint32_t npc)
{
    Body *body = &walker->body;
    Vec3 from = body->pose.at;
    if (walker->persona.moves == MOVES_HOST) {
        if (walker->trip.progress == TRIP_UNDER_WAY) {
            follow_host(walker, moment);
        }
        return;
    }
    if (body->ground != GROUND_NONE) {
        mind_the_others(walker, moment, npc);
    } else if (walker->trip.progress == TRIP_UNDER_WAY) {
        trip_end(walker, TRIP_FELL_SHORT);
    }
    if (walker->trip.progress == TRIP_UNDER_WAY) {
        walk(walker, moment);
    } else if (walker->trip.progress == TRIP_NONE) {
        turn_towards(walker, walker->intent.facing, 1, moment->tick_s);
        shuffle_apart(walker, moment);
    }
    body->velocity = vec3_scale(vec3_flat(vec3_sub(body->pose.at, from)), 1 / moment->tick_s);
}
