// Rays are what a path costs. So the route is first pulled taut with none, and then checked with one for each leg.
// Only where that fails is it let out again, and only where that wastes much is a way searched for.
#include "level/acoustics/tighten.h"

#include "level/acoustics/bypass.h"
#include "level/acoustics/taut.h"

#include <string.h>

// Loss follows the logarithm of the detour, so slack matters against both the length and the detour.
#define SLACK_OF_LENGTH 0.01F
#define SLACK_OF_DETOUR 0.2F
// The graph cannot tell apart ways that differ by less than this, such as the two sides of a pillar.
#define SLIGHT_DETOUR_M 0.5F

// A route that was let out by more than this share of its length is smoothed.
#define ROUGH_SHARE 0.02F
#define WORTH_TWO_RAYS_SHARE 0.003F
// A hit this near a taut corner is on the same piece of detail.
#define GRAZE_M 0.7F
// An edge as blunt as this is a facet of something round, whose next facet a taut leg would clip.
#define GENTLE_HALF_SIN 0.8F
// A corner marks an obstacle, but an anchor is only where the chain happened to start.
#define ANCHOR_UNLIKELINESS 4.0F

enum {
    RAYS_FOR_A_CORNER = 8,
    RAYS_FOR_ANOTHER_WAY = 6,
    SMOOTHING_SWEEPS = 2,
};

// How far a waypoint has given way.
typedef enum Give {
    GIVE_NONE,     // taut, on its edge
    GIVE_STANDOFF, // at the same place along the edge, but standing off it
    GIVE_ALL,      // where the chain has it
} Give;

// A route that is being checked against the chain that it came from.
typedef struct Checking {
    const Air *air;
    const Route *chain;
    Route *route;
    uint16_t origins[PATH_MAX_POINTS]; // each point's place in the chain
    uint8_t gives[PATH_MAX_POINTS];
} Checking;

static void give_way(Checking *checking, uint32_t point)
{
    Waypoint *waypoint = &checking->route->points[point];
    Vec3 node_at = checking->chain->points[checking->origins[point]].at;
    if (++checking->gives[point] == GIVE_ALL) {
        waypoint->at = node_at;
        return;
    }
    const Edge *edge = &checking->air->graph->edges[waypoint->edge];
    waypoint->at = vec3_add_scaled(waypoint->at, edge->inward, vec3_dot(vec3_sub(node_at, edge->start), edge->inward));
}

// Of the nodes that were dropped before `point`, the one that most likely marks what was hit.
static uint32_t likeliest_dropped(const Checking *checking, uint32_t point, Vec3 hit_at)
{
    uint32_t chosen = 0;
    float least_m2 = INFINITY;
    for (uint32_t place = checking->origins[point - 1] + 1U; place < checking->origins[point]; place++) {
        const Waypoint *node = &checking->chain->points[place];
        float distance_m2 = vec3_distance_squared(node->at, hit_at) * (node->edge == NO_EDGE ? ANCHOR_UNLIKELINESS : 1);
        chosen = distance_m2 < least_m2 ? place : chosen;
        least_m2 = min_f(least_m2, distance_m2);
    }
    return chosen;
}

static void restore_node(Checking *checking, uint32_t point, uint32_t place)
{
    Route *route = checking->route;
    for (uint32_t i = route->count++; i > point; i--) {
        route->points[i] = route->points[i - 1];
        checking->origins[i] = checking->origins[i - 1];
        checking->gives[i] = checking->gives[i - 1];
    }
    Waypoint *waypoint = &route->points[point];
    *waypoint = checking->chain->points[place];
    checking->origins[point] = (uint16_t)place;
    checking->gives[point] = GIVE_ALL;
    if (waypoint->edge != NO_EDGE) {
        const Edge *edge = &checking->air->graph->edges[waypoint->edge];
        waypoint->at =
            edge_point(edge, edge_touch_m(edge, edge_view(edge, waypoint[-1].at), edge_view(edge, waypoint[1].at)));
        checking->gives[point] = GIVE_NONE;
        give_way(checking, point);
    }
}

// Eases the leg that ends at `point`. Returns the first leg that has to be checked again.
static uint32_t ease_leg(Checking *checking, uint32_t point, Vec3 hit_at)
{
    const Waypoint *points = checking->route->points;
    float start_m2 =
        checking->gives[point - 1] < GIVE_ALL ? vec3_distance_squared(points[point - 1].at, hit_at) : INFINITY;
    float end_m2 = checking->gives[point] < GIVE_ALL ? vec3_distance_squared(points[point].at, hit_at) : INFINITY;
    uint32_t nearer = start_m2 < end_m2 ? point - 1 : point;
    bool grazes = checking->gives[nearer] == GIVE_NONE && min_f(start_m2, end_m2) < square_f(GRAZE_M);
    uint32_t dropped = likeliest_dropped(checking, point, hit_at);
    if (dropped > 0 && !grazes) {
        restore_node(checking, point, dropped);
        return point;
    }
    give_way(checking, nearer);
    return nearer;
}

// Gives way a step at a time towards the chain, which is clear.
static void let_out_until_clear(Checking *checking)
{
    const Waypoint *points = checking->route->points;
    for (uint32_t point = 1; point < checking->route->count;) {
        bool in_chain = checking->gives[point - 1] == GIVE_ALL && checking->gives[point] == GIVE_ALL &&
                        checking->origins[point - 1] + 1 == checking->origins[point];
        Vec3 hit_at;
        if (in_chain || !air_first_hit(checking->air, points[point - 1].at, points[point].at, &hit_at)) {
            point++;
        } else {
            point = ease_leg(checking, point, hit_at);
        }
    }
}

static void pull_and_check(const Air *air, const Route *chain, TightRoute *tight)
{
    Checking checking;
    checking.air = air;
    checking.chain = chain;
    checking.route = &tight->clear;
    route_pull_taut(air->graph->edges, chain, &tight->taut, checking.origins);
    route_copy(&tight->clear, &tight->taut);
    for (uint32_t i = 0; i < tight->clear.count; i++) {
        checking.gives[i] = i == 0 || i + 1 == tight->clear.count ? GIVE_ALL : GIVE_NONE;
        if (checking.gives[i] == GIVE_NONE &&
            air->graph->edges[tight->clear.points[i].edge].half_sin > GENTLE_HALF_SIN) {
            give_way(&checking, i);
        }
    }
    let_out_until_clear(&checking);
}

// Replaces the points between `first` and `last` with the bypass.
static void splice(Route *route, uint32_t first, uint32_t last, const Bypass *bypass)
{
    memmove(&route->points[first + 1 + bypass->count], &route->points[last],
            (route->count - last) * sizeof *route->points);
    memcpy(&route->points[first + 1], bypass->corners, bypass->count * sizeof *route->points);
    route->count += first + 1 + bypass->count - last;
}

// Replaces each run of anchors, which no real path would bend at, with the corners that it stands in for.
static void bypass_anchors(Air *air, Route *route, float slack_m)
{
    for (uint32_t first = 0; first + 2 < route->count && route->count + BYPASS_MAX_CORNERS < PATH_MAX_POINTS; first++) {
        const Waypoint *points = route->points;
        uint32_t last = first + 1;
        float length_m = vec3_distance(points[first].at, points[last].at);
        for (; last + 1 < route->count && points[last].edge == NO_EDGE; last++) {
            length_m += vec3_distance(points[last].at, points[last + 1].at);
        }
        BlockedLeg leg = {points[first].at, points[last].at, .hint = &points[first + 1].at};
        if (length_m - vec3_distance(leg.from, leg.to) <= slack_m) {
            continue;
        }
        Bypass bypass = {0};
        if (!air_first_hit(air, leg.from, leg.to, &leg.hit_at) ||
            bypass_find(air, &leg, length_m, RAYS_FOR_A_CORNER, &bypass)) {
            splice(route, first, last, &bypass);
        }
    }
}

static bool try_another_way(Air *air, Route *route, const Vec3 *hit_at, float shorter_than_m)
{
    BlockedLeg leg = {.from = route->points[0].at, .to = route->points[route->count - 1].at};
    if (hit_at) {
        leg.hit_at = *hit_at;
    } else if (!air_first_hit(air, leg.from, leg.to, &leg.hit_at)) {
        return false;
    }
    Bypass bypass;
    if (!bypass_find(air, &leg, shorter_than_m, RAYS_FOR_ANOTHER_WAY, &bypass)) {
        return false;
    }
    splice(route, 0, route->count - 1, &bypass);
    return true;
}

// Moves each corner on its own, all or half of the way to where it belongs, if that gains enough and stays clear.
static void smooth(const Air *air, Route *route, float worthwhile_m)
{
    for (Waypoint *point = &route->points[1]; point < &route->points[route->count - 1]; point++) {
        if (point->edge == NO_EDGE) {
            continue;
        }
        const Edge *edge = &air->graph->edges[point->edge];
        Vec3 before = point[-1].at;
        Vec3 after = point[1].at;
        float length_m = vec3_distance(before, point->at) + vec3_distance(point->at, after);
        float move_m =
            edge_touch_m(edge, edge_view(edge, before), edge_view(edge, after)) - edge_view(edge, point->at).along_m;
        for (int halvings = 0; halvings < 2; halvings++, move_m /= 2) {
            Vec3 moved = vec3_add_scaled(point->at, edge->along, move_m);
            if (length_m - vec3_distance(before, moved) - vec3_distance(moved, after) > worthwhile_m &&
                !air_blocked(air, before, moved) && !air_blocked(air, moved, after)) {
                point->at = moved;
                break;
            }
        }
    }
}

static void take_taut_from_clear(const Air *air, TightRoute *tight)
{
    route_copy(&tight->taut, &tight->clear);
    route_slide(air->graph->edges, &tight->taut);
    if (route_length_m(&tight->taut) > route_length_m(&tight->clear)) {
        route_copy(&tight->taut, &tight->clear);
    }
}

static void tighten_forwards(Air *air, const Route *chain, const Vec3 *hit_at, TightRoute *tight)
{
    pull_and_check(air, chain, tight);
    float direct_m = vec3_distance(chain->points[0].at, chain->points[chain->count - 1].at);
    float length_m = route_length_m(&tight->clear);
    if (tight->clear.count > tight->taut.count) {
        bypass_anchors(air, &tight->clear, min_f(SLACK_OF_LENGTH * length_m, SLACK_OF_DETOUR * (length_m - direct_m)));
        take_taut_from_clear(air, tight);
        length_m = route_length_m(&tight->clear);
    }
    float taut_m = route_length_m(&tight->taut);
    if (taut_m - direct_m < SLIGHT_DETOUR_M && tight->clear.count > 2 &&
        try_another_way(air, &tight->clear, hit_at, lerp_f(taut_m, direct_m, SLACK_OF_DETOUR))) {
        take_taut_from_clear(air, tight);
    } else if (length_m - taut_m > ROUGH_SHARE * length_m) {
        for (int sweep = 0; sweep < SMOOTHING_SWEEPS; sweep++) {
            smooth(air, &tight->clear, WORTH_TWO_RAYS_SHARE * length_m);
        }
    }
}

void route_tighten(Air *air, Route *chain, const Vec3 *hit_at, TightRoute *tight)
{
    bool backwards = route_runs_backwards(chain->points[0].at, chain->points[chain->count - 1].at);
    if (backwards) {
        route_reverse(chain);
    }
    tighten_forwards(air, chain, hit_at, tight);
    if (backwards) {
        route_reverse(&tight->clear);
        route_reverse(&tight->taut);
    }
}
