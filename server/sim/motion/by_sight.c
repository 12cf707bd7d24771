// Moving with rays alone. It walks straight at its goal until the forward ray finds an obstacle. Two rays then sweep
// forward from 45 degrees behind each side, and it walks to a point beside the edge that makes the shorter way.
//
// It keeps to that side, from edge to edge, until the way ahead leads closer to the goal than any part of the obstacle
// did. That rule takes it out of a U, and makes every new obstacle nearer the goal than the last, so it cannot circle.
#include "motion/walker.h"

enum {
    SWEEP_STEPS = 18,
    SWEEPS_IN_A_TURN = 3,
};
#define SWEEP_FROM_DEG 135.0F
#define SWEEP_FEELERS 3.0F // the sweeping rays are longer than the forward one, to find the ends of a wall
#define EDGE_DEPTH_M 1.0F  // a ray that gets this much farther than the next has passed an edge
#define PAST_EDGE_M 0.45F
#define WIDE_OF_EDGE_M 0.2F
#define AT_TARGET_M 0.05F
#define LOOK_EVERY_M 0.5F
#define GAIN_TO_LEAVE_M 0.4F
#define FIRST_PATIENCE_M 40.0F // along one side; three times that along the other

typedef struct Edge {
    bool found;
    Vec3 at;
    Vec3 clear; // the direction that just misses it
    float distance_m;
} Edge;

static Feeling feel(const Walker *walker, const Terrain *terrain, Vec3 direction, float length_m)
{
    return terrain_feel(terrain, walker->body.pose.at, direction, length_m, walker_may_pass(walker));
}

// The last edge that the ray meets on its way forward belongs to the obstacle ahead. Earlier ones are other things.
static Edge sweep(const Walker *walker, const Terrain *terrain, Vec3 ahead, int side, float length_m)
{
    Edge edge = {0};
    Feeling outer = {.blocked = true};
    Vec3 outer_direction = ahead;
    for (int step = SWEEP_STEPS; step >= 0; step--) {
        float angle_deg = (float)(side * step) * SWEEP_FROM_DEG / SWEEP_STEPS;
        Vec3 direction = vec3_turned_about_y(ahead, radians_from_degrees(angle_deg));
        Feeling inner = feel(walker, terrain, direction, length_m);
        if (inner.blocked && (!outer.blocked || outer.free_m > inner.free_m + EDGE_DEPTH_M)) {
            edge = (Edge){true, inner.obstacle, outer_direction, min_f(inner.free_m + PAST_EDGE_M, outer.free_m)};
        }
        outer = inner;
        outer_direction = direction;
    }
    return edge;
}

// From the back of a dead end, the way out is behind it.
static Edge sweep_round(const Walker *walker, const Terrain *terrain, Vec3 ahead, int side, float length_m)
{
    Edge edge = {0};
    for (int turn = 0; turn < SWEEPS_IN_A_TURN && !edge.found; turn++) {
        float angle = radians_from_degrees((float)(side * turn) * SWEEP_FROM_DEG);
        edge = sweep(walker, terrain, vec3_turned_about_y(ahead, angle), side, length_m);
    }
    return edge;
}

static Vec3 beside(const Walker *walker, const Edge *edge)
{
    return vec3_add_scaled(walker->body.pose.at, edge->clear, edge->distance_m);
}

static void make_for(Walker *walker, const Terrain *terrain, const Edge *edge, Vec3 goal)
{
    Detour *detour = &walker->detour;
    Vec3 at = walker->body.pose.at;
    Vec3 wide = vec3_add_scaled(beside(walker, edge), left_of(edge->clear), (float)detour->side * WIDE_OF_EDGE_M);
    float wide_m = flat_distance(at, wide) + terrain->settings->body.radius_m;
    bool has_room = !feel(walker, terrain, flat_direction(at, wide, edge->clear), wide_m).blocked;
    detour->target = has_room ? wide : beside(walker, edge);
    detour->edge = edge->at;
    detour->closest_m = min_f(detour->closest_m, flat_distance(edge->at, goal));
    walker->trip.closest_m = INFINITY;
}

static float way_round_m(const Walker *walker, const Edge *edge, Vec3 goal)
{
    return edge->found ? edge->distance_m + flat_distance(beside(walker, edge), goal) : INFINITY;
}

static bool begin_detour(Walker *walker, const Terrain *terrain, Vec3 goal, Vec3 ahead, Vec3 obstacle)
{
    Detour *detour = &walker->detour;
    float length_m = SWEEP_FEELERS * walker->persona.settings->feeler_m;
    Edge left = sweep(walker, terrain, ahead, 1, length_m);
    Edge right = sweep(walker, terrain, ahead, -1, length_m);
    bool goes_left = way_round_m(walker, &left, goal) <= way_round_m(walker, &right, goal);
    if (detour->failures > 0) {
        goes_left = random_below(&walker->random, 2);
    }
    *detour =
        (Detour){.side = goes_left ? 1 : -1, .closest_m = flat_distance(obstacle, goal), .failures = detour->failures};
    Edge edge = goes_left ? left : right;
    edge = edge.found ? edge : sweep_round(walker, terrain, ahead, detour->side, length_m);
    if (edge.found) {
        make_for(walker, terrain, &edge, goal);
    }
    return edge.found;
}

static bool continue_detour(Walker *walker, const Terrain *terrain, Vec3 goal)
{
    Detour *detour = &walker->detour;
    float patience_m = FIRST_PATIENCE_M * (float)(1 + min_u32(detour->failures, 8));
    if (detour->walked_m > (detour->turned_back ? 4 : 1) * patience_m) {
        if (detour->turned_back) {
            return false;
        }
        detour->turned_back = true;
        detour->side = -detour->side;
    }
    Vec3 at_edge = flat_direction(walker->body.pose.at, detour->edge, walker->body.pose.facing);
    float length_m = walker->persona.settings->feeler_m;
    if (!feel(walker, terrain, at_edge, flat_distance(walker->body.pose.at, detour->edge) + EDGE_DEPTH_M).blocked) {
        // It only grazed the edge, which is then a little farther in.
        at_edge = vec3_turned_about_y(at_edge, (float)-detour->side * radians_from_degrees(30));
    }
    Edge edge = sweep_round(walker, terrain, at_edge, detour->side, length_m);
    if (edge.found) {
        make_for(walker, terrain, &edge, goal);
    } else {
        detour->side = 0;
        walker->trip.setbacks++;
    }
    return true;
}

// The goal is on the obstacle or up against it, and not behind it.
static bool goal_is_at(const Walker *walker, const Terrain *terrain, Vec3 goal, const Feeling *way)
{
    const NavSettings *body = &terrain->settings->body;
    if (flat_distance(way->reached, goal) > 2 * body->radius_m + 0.1F) {
        return false;
    }
    Vec3 short_of_goal = vec3_lerp(goal, way->reached, 0.2F);
    return !obstacles_blocked(terrain->obstacles, vec3_raised(way->reached, body->height_m / 2),
                              vec3_raised(short_of_goal, body->height_m / 2), STOPS_BODIES) ||
           place_on_floor(terrain, goal, false).ground == GROUND_NONE || walker->trip.setbacks > 1;
}

// False where it has run out of ideas.
static bool look(Walker *walker, const Terrain *terrain, Vec3 goal)
{
    Detour *detour = &walker->detour;
    Vec3 at = walker->body.pose.at;
    Vec3 ahead = flat_direction(at, goal, walker->body.pose.facing);
    float goal_m = flat_distance(at, goal);
    float feeler_m = walker->persona.settings->feeler_m;
    Feeling way = feel(walker, terrain, ahead, min_f(goal_m, detour->side ? SWEEP_FEELERS * feeler_m : feeler_m));
    bool gets_there = way.blocked ? goal_is_at(walker, terrain, goal, &way) : way.free_m >= goal_m;
    if (gets_there || (detour->side ? goal_m - way.free_m < detour->closest_m - GAIN_TO_LEAVE_M : !way.blocked)) {
        walker->trip.closest_m = detour->side ? INFINITY : walker->trip.closest_m;
        detour->side = 0;
        detour->target = way.blocked && gets_there ? way.reached : goal;
        detour->look_in_m = max_f(LOOK_EVERY_M, way.free_m - 2 * feeler_m / 3);
        return true;
    }
    if (detour->side == 0 && !begin_detour(walker, terrain, goal, ahead, way.obstacle)) {
        return false;
    }
    detour->closest_m = way.blocked ? min_f(detour->closest_m, goal_m - way.free_m) : detour->closest_m;
    detour->look_in_m = LOOK_EVERY_M;
    return true;
}

static void give_up(Walker *walker)
{
    walker->detour.failures++;
    trip_end(walker, TRIP_STUCK);
}

static bool is_near_enough(const Walker *walker, const Terrain *terrain, Vec3 goal)
{
    Vec3 at = walker->body.pose.at;
    return flat_distance(at, walker->detour.target) <= AT_TARGET_M / 2 ||
           (flat_distance(at, goal) <= walker->trip.within_m && walker->detour.look_in_m > 0 &&
            (walker->trip.within_m <= walker->persona.settings->feeler_m / 3 || !terrain_walled(terrain, at, goal)));
}

bool sight_steer(Walker *walker, const Moment *moment, Vec3 goal, Vec3 *target)
{
    const Terrain *terrain = &moment->terrain;
    Detour *detour = &walker->detour;
    bool replans = walker->trip.needs_plan;
    walker->trip.needs_plan = false;
    bool at_target = detour->side && flat_distance(walker->body.pose.at, detour->target) <= AT_TARGET_M;
    bool had_detour = detour->side;
    if ((replans || at_target || detour->look_in_m <= 0) && !look(walker, terrain, goal)) {
        give_up(walker);
        return false;
    }
    if (had_detour && detour->side && (at_target || replans) && !continue_detour(walker, terrain, goal)) {
        give_up(walker);
        return false;
    }
    if (detour->side == 0 && !walker->trip.by_sight && is_near_enough(walker, terrain, goal)) {
        bool same_floor = fabsf(goal.y - walker->body.pose.at.y) <= terrain->settings->body.height_m + 0.2F;
        detour->failures = 0;
        trip_end(walker, same_floor ? TRIP_ARRIVED : TRIP_FELL_SHORT);
        return false;
    }
    *target = detour->target;
    return true;
}

// Whatever the looking ahead has missed, no step goes through anything or ends off the floor.
bool sight_step(Walker *walker, const Terrain *terrain, Vec3 step)
{
    Vec3 from = walker->body.pose.at;
    Vec3 feet;
    if (!terrain_footing(terrain, from, vec3_add(from, step), &feet)) {
        return false;
    }
    Vec3 toes = vec3_add_scaled(feet, vec3_unit_or(step, step), terrain->settings->body.radius_m / 4);
    Hindrance hindrance;
    if (terrain_walled(terrain, from, toes) || terrain_hindrance(terrain, from, toes, PASSAGE_OPEN, &hindrance)) {
        return false;
    }
    float length_m = vec3_length(step);
    walker->body.pose.at = feet;
    walker->detour.walked_m += length_m;
    walker->detour.look_in_m -= length_m;
    return true;
}
