// Rays are what a path costs, so most routes are only pulled clear. Where that leaves one rough, or where another way
// might be better by a margin that can be heard, the edges nearby are searched as well.
#include "level/acoustics/tighten.h"

#include "level/acoustics/bypass.h"
#include "level/acoustics/crest.h"
#include "level/acoustics/taut.h"

#include <assert.h>
#include <string.h>

#define SLACK_OF_LENGTH 0.01F
#define SLACK_OF_DETOUR 0.2F
#define LEAST_DOUBT_M 0.5F
#define DOUBT_PER_M2 0.1F
// Where a route with this detour can be heard over the reflections, a missed one is a jump, and is looked for harder.
#define EXPOSED_DETOUR_M 0.05F
#define EXPOSED_DOUBTS 3

// A route that was let out by more than this share of its length is searched again, but not in clutter, where a search
// is dear and seldom succeeds.
#define ROUGH_SHARE 0.02F
#define WORTH_A_SEARCH_SHARE 0.004F
#define GROUND_SLACK_M 0.5F
#define CLUSTER_M 1.5F

enum {
    MOST_STEPS_WITHOUT_CLUTTER = 2
};

static const Effort FOR_ANOTHER_WAY = {.rays = 5, .edges = 3};
static const Effort FOR_AN_EXPOSED_WAY = {.rays = 40, .edges = 16};
static const Effort FOR_A_PLAIN_CORNER = {.rays = 12, .edges = 8};
static const Effort FOR_AN_INTRICATE_CORNER = {.rays = 6, .edges = 3};

// Replaces the points between `first` and `last`.
static void splice(Route *route, uint32_t first, uint32_t last, const Waypoint *points, uint32_t count)
{
    assert(first < last && last < route->count);
    assert(route->count + first + 1 + count - last <= PATH_MAX_POINTS);
    memmove(&route->points[first + 1 + count], &route->points[last], (route->count - last) * sizeof *route->points);
    memcpy(&route->points[first + 1], points, count * sizeof *route->points);
    route->count += first + 1 + count - last;
}

// Searches afresh for the way between two points of the route, among the edges near what lies between them now.
static bool improve_between(Air *air, Route *route, uint32_t first, uint32_t last, float worthwhile_m, Effort effort)
{
    const Waypoint *points = route->points;
    float length_m = 0;
    for (uint32_t i = first; i < last; i++) {
        length_m += vec3_distance(points[i].at, points[i + 1].at);
    }
    BlockedLeg leg = {points[first].at, points[last].at, .hint = &points[(first + last) / 2].at};
    if (length_m - vec3_distance(leg.from, leg.to) <= worthwhile_m ||
        route->count + BYPASS_MAX_CORNERS > PATH_MAX_POINTS) {
        return false;
    }
    Bypass bypass = {0};
    bool hint_is_late = vec3_distance_squared(*leg.hint, leg.to) < vec3_distance_squared(*leg.hint, leg.from);
    bool found = !air_first_hit(air, hint_is_late ? leg.to : leg.from, hint_is_late ? leg.from : leg.to, &leg.hit_at) ||
                 bypass_find(air, &leg, length_m - worthwhile_m, effort, &bypass);
    if (found) {
        splice(route, first, last, bypass.corners, bypass.count);
    }
    return found;
}

// A point that is not on its edge had to give way, or is an anchor. Either way the real corner may be another.
static bool is_loose(const Air *air, Waypoint point)
{
    return point.edge == NO_EDGE || edge_view(&air->graph->edges[point.edge], point.at).away_m > EDGE_CLEARANCE_M;
}

// Points that lie close together are taken together, as the two edges of a doorpost have to be.
static bool improve_loose_corners(Air *air, Route *route, float worthwhile_m, Effort effort)
{
    bool improved = false;
    for (uint32_t first = 0; first + 2 < route->count;) {
        const Waypoint *points = route->points;
        uint32_t last = first + 2;
        bool loose = is_loose(air, points[first + 1]);
        for (; last + 1 < route->count && vec3_distance(points[last].at, points[first + 1].at) < CLUSTER_M; last++) {
            loose |= is_loose(air, points[last]);
        }
        uint32_t points_after = route->count - last;
        improved |= loose && improve_between(air, route, first, last, worthwhile_m, effort);
        first = route->count - points_after - 1;
    }
    return improved;
}

static bool is_exposed(const Air *air)
{
    return air->audible_detour_m > EXPOSED_DETOUR_M;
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
    if (!bypass_find(air, &leg, shorter_than_m, is_exposed(air) ? FOR_AN_EXPOSED_WAY : FOR_ANOTHER_WAY, &bypass)) {
        return false;
    }
    splice(route, 0, route->count - 1, bypass.corners, bypass.count);
    return true;
}

static void take_taut_from_clear(const Air *air, TightRoute *tight)
{
    route_copy(&tight->taut, &tight->clear);
    route_slide(air->graph->edges, &tight->taut);
    if (route_length_m(&tight->taut) > route_length_m(&tight->clear)) {
        route_copy(&tight->taut, &tight->clear);
    }
}

// Loss follows the logarithm of the detour, so slack matters against the detour as well as the length.
static float slack_m(float length_m, float direct_m)
{
    return min_f(SLACK_OF_LENGTH * length_m, SLACK_OF_DETOUR * (length_m - direct_m));
}

// The graph cannot tell apart ways that differ by less than this, such as the two sides of a pillar. It knows the
// less, the farther an end is from its anchor.
static float doubt_m(const Route *chain)
{
    const Waypoint *last = &chain->points[chain->count - 1];
    float farther_m2 = max_f(vec3_distance_squared(chain->points[0].at, chain->points[1].at),
                             vec3_distance_squared(last[-1].at, last->at));
    return max_f(LEAST_DOUBT_M, DOUBT_PER_M2 * farther_m2);
}

// Starts again from a route that is clear, and keeps the result only if it is shorter.
static void pull_again(const Air *air, bool intricate, TightRoute *tight)
{
    Route before;
    route_copy(&before, &tight->clear);
    route_pull_clear(air, &before, intricate, tight);
    if (route_length_m(&tight->clear) > route_length_m(&before)) {
        route_copy(&tight->clear, &before);
    }
}

// Returns whether it changed the route.
static bool improve_if_rough(Air *air, TightRoute *tight, bool intricate)
{
    float length_m = route_length_m(&tight->clear);
    Effort effort = intricate ? FOR_AN_INTRICATE_CORNER : FOR_A_PLAIN_CORNER;
    if (length_m - route_length_m(&tight->taut) <= ROUGH_SHARE * length_m ||
        !improve_loose_corners(air, &tight->clear, WORTH_A_SEARCH_SHARE * length_m, effort)) {
        return false;
    }
    pull_again(air, intricate, tight);
    return true;
}

static bool passes_carvings(const Air *air, const Route *route)
{
    bool found = false;
    for (const Waypoint *point = route->points; point < route->points + route->count; point++) {
        found |= point->edge != NO_EDGE && !edge_is_plain(&air->graph->edges[point->edge]);
    }
    return found;
}

// Gentle ground has no edges, so a route crosses it from anchor to anchor. Returns whether it brought any down.
static bool lower_onto_ground(const Air *air, Route *route)
{
    bool lowered = false;
    for (uint32_t last = route->count - 1, first; last > 1; last = first) {
        const Waypoint *points = route->points;
        float length_m = vec3_distance(points[last - 1].at, points[last].at);
        for (first = last - 1; first > 0 && points[first].edge == NO_EDGE; first--) {
            length_m += vec3_distance(points[first - 1].at, points[first].at);
        }
        Route over;
        if (first + 1 < last &&
            crest_find(air->rays, points[first].at, points[last].at, length_m + GROUND_SLACK_M, &over) &&
            route->count + over.count <= PATH_MAX_POINTS) {
            splice(route, first, last, &over.points[1], over.count - 2);
            lowered = true;
        }
    }
    return lowered;
}

static bool is_clear(const Air *air, const Route *route)
{
    bool is_blocked = false;
    for (uint32_t i = 1; i < route->count && !is_blocked; i++) {
        is_blocked = air_blocked(air, route->points[i - 1].at, route->points[i].at);
    }
    return !is_blocked;
}

static void tighten_forwards(Air *air, const Route *chain, const Vec3 *hit_at, TightRoute *tight)
{
    bool intricate = passes_carvings(air, chain);
    int steps = route_pull_clear(air, chain, intricate, tight);
    bool cluttered = intricate && steps > MOST_STEPS_WITHOUT_CLUTTER;
    bool has_more_corners = tight->clear.count > tight->taut.count;
    if ((steps > 0 && !cluttered && improve_if_rough(air, tight, intricate)) || has_more_corners) {
        take_taut_from_clear(air, tight);
    }
    if (steps > 0 && air->graph->counts.open_crease_count > 0 && lower_onto_ground(air, &tight->clear)) {
        take_taut_from_clear(air, tight);
        // The corners have slid down, and may now have more ground between them.
        if (lower_onto_ground(air, &tight->taut) && route_length_m(&tight->taut) < route_length_m(&tight->clear) &&
            is_clear(air, &tight->taut)) {
            route_copy(&tight->clear, &tight->taut);
        }
        take_taut_from_clear(air, tight);
    }
    float direct_m = vec3_distance(chain->points[0].at, chain->points[chain->count - 1].at);
    float taut_m = route_length_m(&tight->taut);
    bool may_matter = is_exposed(air) ? taut_m - direct_m < EXPOSED_DOUBTS * doubt_m(chain)
                                      : !cluttered && air->audible_detour_m > 0 && taut_m - direct_m < doubt_m(chain);
    if (may_matter && tight->clear.count > 2 &&
        try_another_way(air, &tight->clear, hit_at, taut_m - slack_m(taut_m, direct_m))) {
        take_taut_from_clear(air, tight);
    }
}

void route_tighten(Air *air, Route *chain, const Vec3 *hit_at, TightRoute *tight)
{
    assert(chain->count >= 2 && chain->count <= PATH_MAX_POINTS);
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
