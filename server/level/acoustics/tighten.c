// Rays are what a path costs. So the route is first pulled taut with none, and then checked with one for each leg.
// Only where that fails is it let out again, and only where that wastes much is a way searched for.
#include "level/acoustics/tighten.h"

#include "level/acoustics/bypass.h"
#include "level/acoustics/taut.h"

#include <string.h>

// Loss follows the logarithm of the detour, so slack matters against both the length and the detour.
#define SLACK_OF_LENGTH K("SLACKLEN", 0.01F)
#define SLACK_OF_DETOUR K("SLACKDET", 0.2F)
// The graph cannot tell apart ways that differ by less than this, such as the two sides of a pillar.
#define SLIGHT_DETOUR_M K("SLIGHT", 0.5F)

#define RAYS_FOR_A_CORNER ((int)K("RAYSC", 8))
#define RAYS_FOR_ANOTHER_WAY ((int)K("RAYSW", 6))

// A route that is being checked against the chain that it came from.
typedef struct Checking {
    const Air *air;
    const Route *chain;
    Route *route;
    uint16_t origins[PATH_MAX_POINTS]; // each point's place in the chain
    bool loose[PATH_MAX_POINTS];       // it lies where the chain has it
} Checking;

static float detour_m(Vec3 from, Vec3 by, Vec3 to)
{
    return vec3_distance(from, by) + vec3_distance(by, to) - vec3_distance(from, to);
}

static void loosen(Checking *checking, uint32_t point)
{
    checking->route->points[point] = checking->chain->points[checking->origins[point]];
    checking->loose[point] = true;
}

// Puts back the node before `point` whose loss moved the leg most.
static void restore_node(Checking *checking, uint32_t point)
{
    Route *route = checking->route;
    uint32_t chosen = checking->origins[point - 1] + 1;
    float largest_m = -1;
    for (uint32_t place = chosen; place < checking->origins[point]; place++) {
        const Waypoint *node = &checking->chain->points[place];
        // A corner marks an obstacle. An anchor is only where the chain happened to start.
        float moved_m =
            node->edge == NO_EDGE ? -0.5F : detour_m(route->points[point - 1].at, node->at, route->points[point].at);
        chosen = moved_m > largest_m ? place : chosen;
        largest_m = max_f(largest_m, moved_m);
    }
    size_t after = route->count++ - point;
    memmove(&route->points[point + 1], &route->points[point], after * sizeof *route->points);
    memmove(&checking->origins[point + 1], &checking->origins[point], after * sizeof *checking->origins);
    memmove(&checking->loose[point + 1], &checking->loose[point], after * sizeof *checking->loose);
    checking->origins[point] = (uint16_t)chosen;
    loosen(checking, point);
}

static bool leg_is_clear(const Checking *checking, uint32_t point)
{
    bool in_chain = checking->loose[point - 1] && checking->loose[point] &&
                    checking->origins[point - 1] + 1 == checking->origins[point];
    const Waypoint *points = checking->route->points;
    return in_chain || !air_blocked(checking->air, points[point - 1].at, points[point].at);
}

// Gives way a step at a time towards the chain, which is clear. Returns whether it had to.
static bool let_out_until_clear(Checking *checking)
{
    bool gave_way = false;
    for (uint32_t point = 1; point < checking->route->count;) {
        if (leg_is_clear(checking, point)) {
            point++;
            continue;
        }
        gave_way = true;
        STAT[7]++; // KNOB
        if (!checking->loose[point]) {
            loosen(checking, point);
        } else if (!checking->loose[point - 1]) {
            loosen(checking, --point);
        } else {
            restore_node(checking, point);
        }
    }
    return gave_way;
}

static bool pull_and_check(const Air *air, const Route *chain, TightRoute *tight)
{
    Checking checking;
    checking.air = air;
    checking.chain = chain;
    checking.route = &tight->clear;
    route_pull_taut(air->graph->edges, chain, &tight->taut, checking.origins);
    route_copy(&tight->clear, &tight->taut);
    for (uint32_t i = 0; i < tight->clear.count; i++) {
        checking.loose[i] = i == 0 || i + 1 == tight->clear.count;
    }
    return !let_out_until_clear(&checking);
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
        STAT[8]++; // KNOB
        Bypass bypass = {0};
        if (!air_first_hit(air, leg.from, leg.to, &leg.hit_at) ||
            bypass_find(air, &leg, length_m, RAYS_FOR_A_CORNER, &bypass)) {
            STAT[9]++; // KNOB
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
    STAT[10]++; // KNOB
    if (!bypass_find(air, &leg, shorter_than_m, RAYS_FOR_ANOTHER_WAY, &bypass)) {
        return false;
    }
    STAT[11]++; // KNOB
    splice(route, 0, route->count - 1, &bypass);
    return true;
}

// An anchor that is still there marks something that has no edge on record, so the route bends at it.
static void pull_taut_between_anchors(const Edge *edges, const Route *clear, Route *taut)
{
    Route part;
    Route pulled;
    uint16_t origins[PATH_MAX_POINTS];
    taut->count = part.count = 0;
    route_append(taut, clear->points[0]);
    for (uint32_t i = 0; i < clear->count; i++) {
        route_append(&part, clear->points[i]);
        if (i > 0 && clear->points[i].edge == NO_EDGE) {
            route_pull_taut(edges, &part, &pulled, origins);
            for (uint32_t j = 1; j < pulled.count; j++) {
                route_append(taut, pulled.points[j]);
            }
            part.points[0] = clear->points[i];
            part.count = 1;
        }
    }
}

void route_tighten(Air *air, const Route *chain, const Vec3 *hit_at, TightRoute *tight)
{
    STAT[12] += chain->count - 2; // KNOB
    bool is_taut = pull_and_check(air, chain, tight);
    STAT[13] += is_taut;
    STAT[14] += tight->taut.count - 2; // KNOB
    float direct_m = vec3_distance(chain->points[0].at, chain->points[chain->count - 1].at);
    float length_m = route_length_m(&tight->clear);
    if (!is_taut) {
        bypass_anchors(air, &tight->clear, min_f(SLACK_OF_LENGTH * length_m, SLACK_OF_DETOUR * (length_m - direct_m)));
        length_m = route_length_m(&tight->clear);
    }
    if (length_m - direct_m < SLIGHT_DETOUR_M && tight->clear.count > 2) {
        is_taut &= !try_another_way(air, &tight->clear, hit_at, lerp_f(length_m, direct_m, SLACK_OF_DETOUR));
        length_m = route_length_m(&tight->clear);
    }
    if (is_taut) {
        return;
    }
    pull_taut_between_anchors(air->graph->edges, &tight->clear, &tight->taut);
    if (length_m - route_length_m(&tight->taut) > SLACK_OF_LENGTH * length_m * K("AGAIN", 1)) {
        STAT[15]++; // KNOB
        Route again;
        route_copy(&again, &tight->clear);
        pull_and_check(air, &again, tight);
        if (route_length_m(&tight->clear) > length_m) {
            route_copy(&tight->clear, &again);
        }
        pull_taut_between_anchors(air->graph->edges, &tight->clear, &tight->taut);
    }
}
