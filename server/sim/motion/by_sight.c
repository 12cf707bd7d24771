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
#define UNSEEN_WAY_M 1.0F
#define TOES_M 0.06F
#define SIDESTEP_M 0.3F
#define ORBIT_TURNS 1.1F
#define ENCLOSED_TURNS 1.75F
#define FEEL_EVERY_M 0.15F
#define SCAN_EVERY_M 0.25F
#define WIDE_OF_EDGE_M 0.2F
#define AT_TARGET_M 0.05F
#define LOOK_EVERY_M 0.5F
#define GAIN_TO_LEAVE_M 0.4F
#define FIRST_PATIENCE_M 40.0F // along one side; three times that along the other

typedef struct Edge {
    bool found;
    Vec3 at, into;
    Vec3 clear; // the direction that just misses it
    float distance_m;
} Edge;

static Feeling feel(const Walker *walker, const Terrain *terrain, Vec3 direction, float length_m)
{
    return terrain_feel(terrain, walker->body.pose.at, direction, length_m, walker_may_pass(walker));
}

// Along a wall seen at a slant, each ray gets much farther than the last without passing anything. A ray aimed between
// the two hits then stops between them too.
static bool has_passed_edge(const Walker *walker, const Terrain *terrain, const Feeling *inner, const Feeling *outer)
{
    if (!inner->blocked || !outer->blocked) {
        return inner->blocked;
    }
    float depth_m = outer->free_m - inner->free_m;
    if (depth_m <= EDGE_DEPTH_M) {
        return false;
    }
    Vec3 between = flat_direction(walker->body.pose.at, vec3_lerp(inner->reached, outer->reached, 0.5F), vec3(1, 0, 0));
    return fabsf(feel(walker, terrain, between, outer->free_m).free_m - (inner->free_m + depth_m / 2)) > depth_m / 4;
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
        if (has_passed_edge(walker, terrain, &inner, &outer)) {
            edge = (Edge){true, inner.obstacle, inner.into, outer_direction,
                          min_f(inner.free_m + PAST_EDGE_M, outer.free_m)};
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
    detour->wound -= (float)detour->side *
                     atan2f(vec3_dot(left_of(detour->course), edge->clear), vec3_dot(detour->course, edge->clear));
    detour->course = edge->clear;
    detour->closest_m = min_f(detour->closest_m, flat_distance(edge->at, goal));
    walker->trip.closest_m = INFINITY;
}

// Where the ray merely ran out, or the obstacle turns a corner, there is more to go round than shows.
static float way_round_m(const Walker *walker, const Terrain *terrain, const Edge *edge, Vec3 goal)
{
    if (!edge->found) {
        return INFINITY;
    }
    Vec3 past = feel(walker, terrain, edge->clear, edge->distance_m + PAST_EDGE_M).reached;
    float rest_m = flat_distance(past, goal);
    Feeling onwards = terrain_feel(terrain, past, flat_direction(past, goal, edge->clear),
                                   min_f(rest_m, 2 * EDGE_DEPTH_M), walker_may_pass(walker));
    return flat_distance(walker->body.pose.at, past) + rest_m + (onwards.blocked ? UNSEEN_WAY_M : 0);
}

// A doorway seen at a slant is too narrow for the sweep, which is as wide as a body. A thin ray run along the wall's
// face finds where it is broken. Returns the length of the way through there.
static float way_through_m(const Walker *walker, const Terrain *terrain, const Feeling *way, int side, float length_m,
                           Vec3 goal)
{
    Vec3 waist = vec3_raised(walker->body.pose.at, terrain->settings->body.height_m / 2);
    Vec3 behind_face = vec3_add_scaled(vec3(way->obstacle.x, waist.y, way->obstacle.z), way->into, 0.02F);
    for (int i = 1; vec3_length_squared(way->into) > 0 && (float)i * SCAN_EVERY_M < length_m; i++) {
        Vec3 spot = vec3_add_scaled(behind_face, left_of(way->into), (float)(side * i) * SCAN_EVERY_M);
        if (!rays_blocked(terrain->level->rays, waist, spot, STOPS_BODIES)) {
            return flat_distance(waist, spot) + flat_distance(spot, goal) + UNSEEN_WAY_M + PAST_EDGE_M;
        }
    }
    return INFINITY;
}

static bool begin_detour(Walker *walker, const Terrain *terrain, Vec3 goal, Vec3 ahead, const Feeling *way)
{
    Detour *detour = &walker->detour;
    float length_m = SWEEP_FEELERS * walker->persona.settings->feeler_m;
    Edge left = sweep(walker, terrain, ahead, 1, length_m);
    Edge right = sweep(walker, terrain, ahead, -1, length_m);
    bool goes_left =
        min_f(way_round_m(walker, terrain, &left, goal), way_through_m(walker, terrain, way, 1, length_m, goal)) <=
        min_f(way_round_m(walker, terrain, &right, goal), way_through_m(walker, terrain, way, -1, length_m, goal));
    if (detour->failures > 0 || walker->trip.setbacks > 1) {
        goes_left = random_below(&walker->random, 2);
    }
    *detour = (Detour){.side = goes_left ? 1 : -1,
                       .closest_m = flat_distance(way->obstacle, goal),
                       .into = way->into,
                       .course = ahead,
                       .failures = detour->failures};
    Edge edge = goes_left ? left : right;
    edge = edge.found ? edge : sweep_round(walker, terrain, ahead, detour->side, length_m);
    if (edge.found) {
        make_for(walker, terrain, &edge, goal);
    }
    return edge.found;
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

static void look(Walker *walker, const Terrain *terrain, Vec3 goal)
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
        return;
    }
    if (detour->side == 0 && !begin_detour(walker, terrain, goal, ahead, &way)) {
        *detour = (Detour){.target = at, .bumped = true, .failures = detour->failures};
        trip_setback(walker);
    }

    detour->look_in_m = LOOK_EVERY_M;
}

// False where it has run out of patience, or has been right round the inside of an enclosure.
static bool continue_detour(Walker *walker, const Terrain *terrain, Vec3 goal)
{
    Detour *detour = &walker->detour;
    float patience_m = FIRST_PATIENCE_M * (float)(1 + min_u32(detour->failures, 8));
    if (detour->wound < -ENCLOSED_TURNS * 2 * PI_F) {
        return false;
    }
    if (detour->walked_m > (detour->turned_back ? 4 : 1) * patience_m) {
        if (detour->turned_back) {
            return false;
        }
        detour->turned_back = true;
        detour->side = -detour->side;
        detour->wound = 0;
    }
    Vec3 at_edge = flat_direction(walker->body.pose.at, detour->edge, walker->body.pose.facing);
    float length_m = walker->persona.settings->feeler_m;
    if (!feel(walker, terrain, at_edge, flat_distance(walker->body.pose.at, detour->edge) + EDGE_DEPTH_M).blocked) {
        // It only grazed the edge, which is then a little farther in.
        at_edge = vec3_turned_about_y(at_edge, (float)-detour->side * radians_from_degrees(30));
    }
    Edge edge = sweep_round(walker, terrain, at_edge, detour->side, length_m);
    if (edge.found && detour->wound < ORBIT_TURNS * 2 * PI_F) {
        detour->into = edge.into;
        detour->hand = (Feeling){0};
        make_for(walker, terrain, &edge, goal);
        return true;
    }
    // It has lost the obstacle, or strayed onto a neighbour and gone right round that.
    detour->side = 0;
    trip_setback(walker);
    look(walker, terrain, goal);
    return true;
}

static bool is_near_enough(const Walker *walker, const Terrain *terrain, Vec3 goal)
{
    Vec3 at = walker->body.pose.at;
    return flat_distance(at, walker->detour.target) <= AT_TARGET_M / 2 ||
           (flat_distance(at, goal) <= walker->trip.within_m && walker->detour.look_in_m > 0 &&
            (walker->trip.within_m <= walker->persona.settings->feeler_m / 3 || !terrain_walled(terrain, at, goal)));
}

// On its way along a wall it keeps a hand on it, and turns in at a gap. At first only gaps towards the goal will do.
static void feel_for_gap(Walker *walker, const Terrain *terrain, Vec3 goal)
{
    Detour *detour = &walker->detour;
    Vec3 at = walker->body.pose.at;
    bool is_choosy = detour->failures == 0 && detour->walked_m < FIRST_PATIENCE_M / 2;
    float least = is_choosy ? 0 : -INFINITY;
    if (vec3_length_squared(detour->into) == 0 || vec3_dot(detour->into, vec3_sub(goal, at)) < least) {
        return;
    }
    Feeling before = detour->hand;
    detour->hand =
        feel(walker, terrain, detour->into,
             before.blocked ? before.free_m + 2 * EDGE_DEPTH_M : walker->persona.settings->feeler_m + EDGE_DEPTH_M);
    if (before.blocked && detour->hand.free_m > before.free_m + EDGE_DEPTH_M) {
        Edge edge = {true, before.obstacle, before.into, detour->into, before.free_m + PAST_EDGE_M};
        make_for(walker, terrain, &edge, goal);
        detour->into = vec3(0, 0, 0);
    }
}

// A pole can be thin enough to stand between the rays, and a nook can be too tight for them to show the way out. It
// then backs off blindly, trusting the checks of each step. True until it has.
static bool sidestep(Walker *walker)
{
    Detour *detour = &walker->detour;
    if (detour->bumped) {
        float angle = radians_from_degrees(random_between(&walker->random, 90, 270));
        Vec3 away = vec3_turned_about_y(vec3_unit_or(vec3_flat(walker->body.pose.facing), vec3(1, 0, 0)), angle);
        detour->target = vec3_add_scaled(walker->body.pose.at, away, SIDESTEP_M);
        detour->bumped = false;
        detour->sidestepping = true;
    }
    detour->sidestepping &= flat_distance(walker->body.pose.at, detour->target) > AT_TARGET_M;
    return detour->sidestepping;
}

bool sight_steer(Walker *walker, const Moment *moment, Vec3 goal, Vec3 *target)
{
    const Terrain *terrain = &moment->terrain;
    Detour *detour = &walker->detour;
    if (sidestep(walker)) {
        *target = detour->target;
        return true;
    }
    bool replans = walker->trip.needs_plan;
    walker->trip.needs_plan = false;
    bool at_target = detour->side && flat_distance(walker->body.pose.at, detour->target) <= AT_TARGET_M;
    bool had_detour = detour->side;
    if (replans || at_target || detour->look_in_m <= 0) {
        look(walker, terrain, goal);
    }
    if (had_detour && detour->side && (at_target || replans) && !continue_detour(walker, terrain, goal)) {
        trip_end(walker, TRIP_STUCK);
        return false;
    }
    if (detour->bumped) {
        return false;
    }
    if (detour->side && detour->feel_in_m <= 0) {
        detour->feel_in_m = FEEL_EVERY_M;
        feel_for_gap(walker, terrain, goal);
    }
    if (detour->side == 0 && !walker->trip.by_sight && is_near_enough(walker, terrain, goal)) {
        bool same_floor = fabsf(goal.y - walker->body.pose.at.y) <= terrain->settings->body.height_m + 0.2F;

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
    // The bar across its toes keeps it from grazing a wall so closely that rounding lets it in.
    Vec3 ahead = vec3_scale(vec3_unit_or(step, step), TOES_M);
    Vec3 toes = vec3_add(feet, ahead);
    Vec3 bar = vec3_raised(toes, terrain->settings->body.step_m + TOES_M);
    Hindrance hindrance;
    if (rays_blocked(terrain->level->rays, vec3_add_scaled(bar, left_of(ahead), 0.5F),
                     vec3_add_scaled(bar, left_of(ahead), -0.5F), STOPS_BODIES) ||
        terrain_walled(terrain, from, toes) || terrain_hindrance(terrain, from, toes, PASSAGE_OPEN, &hindrance)) {
        return false;
    }
    float length_m = vec3_length(step);
    walker->body.pose.at = feet;
    walker->detour.walked_m += length_m;
    walker->detour.look_in_m -= length_m;
    walker->detour.feel_in_m -= length_m;
    return true;
}
