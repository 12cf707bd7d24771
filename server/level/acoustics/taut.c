#include "level/acoustics/taut.h"

// A round that moves no waypoint farther than this is the last.
#define SETTLED_M 0.5F
// Before the first slide the waypoints still stand off their edges, so a string that misses an edge by less than this
// may yet catch on it.
#define LOOSE_MARGIN_M 0.3F

enum {
    MOST_SLIDES = 4
};

// Drops the waypoints whose edges the string misses. `shares[i]` gets edge_unfolded_share() for those that stay.
static bool drop_slack(const Edge *edges, Route *route, float margin_m, uint16_t *origins, float *shares)
{
    Waypoint *points = route->points;
    uint32_t last = route->count - 1;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < last; i++) {
        const Edge *edge = &edges[points[i].edge];
        EdgeView before = edge_view(edge, points[kept - 1].at);
        EdgeView after = edge_view(edge, points[i + 1].at);
        shares[kept] = edge_unfolded_share(before, after);
        origins[kept] = origins[i];
        points[kept] = points[i];
        before.inward_m += margin_m;
        after.inward_m += margin_m;
        kept += edge_catches(edge, before, after) & (points[i].edge != points[i + 1].edge);
    }
    origins[kept] = origins[last];
    points[kept] = points[last];
    route->count = kept + 1;
    return kept < last;
}

// What a waypoint can slide along. One in the open is held by an edge of no length.
static Edge track_of(const Edge *edges, const Waypoint *point)
{
    return point->edge == NO_EDGE ? (Edge){.start = point->at} : edges[point->edge];
}

// Each waypoint belongs where the path, unfolded about its edge, is straight. That ties it linearly to its two
// neighbours, so all are solved at once as a tridiagonal system. Moving them in turn would take dozens of rounds
// where two edges are close together, as in a doorway. Returns the square of the largest move.
static float slide(const Edge *edges, Route *route, const float *shares)
{
    Waypoint *points = route->points;
    uint32_t last = route->count - 1;
    // Waypoint i lies at bases_m[i] + gains[i] * (the next one's place) along its edge.
    float bases_m[PATH_MAX_POINTS];
    float gains[PATH_MAX_POINTS];
    Vec3 before_start = points[0].at;
    Vec3 before_along = vec3(0, 0, 0);
    for (uint32_t i = 1; i < last; i++) {
        Edge track = track_of(edges, &points[i]), next_track = track_of(edges, &points[i + 1]);
        const Edge *edge = &track;
        const Edge *next = &next_track;
        Vec3 between = vec3_lerp(before_start, next->start, shares[i]);
        float scale = 1 / max_f(1 - (1 - shares[i]) * vec3_dot(before_along, edge->along), 1e-4F);
        bases_m[i] = scale * vec3_dot(vec3_sub(between, edge->start), edge->along);
        gains[i] = scale * shares[i] * vec3_dot(next->along, edge->along);
        // A waypoint that runs off the end of its edge stops there, and holds its neighbours back.
        float guess_m = bases_m[i] + gains[i] * vec3_dot(vec3_sub(points[i + 1].at, next->start), next->along);
        float stopped_m = clamp_f(guess_m, 0, edge->length_m);
        before_start = edge_point(edge, stopped_m == guess_m ? bases_m[i] : stopped_m);
        before_along = vec3_scale(edge->along, stopped_m == guess_m ? gains[i] : 0);
    }
    float largest_move_m2 = 0;
    float along_m = 0;
    for (uint32_t i = last - 1; i > 0; i--) {
        Edge track = track_of(edges, &points[i]);
        const Edge *edge = &track;
        along_m = clamp_f(bases_m[i] + gains[i] * along_m, 0, edge->length_m);
        Vec3 at = edge_point(edge, along_m);
        largest_move_m2 = max_f(largest_move_m2, vec3_distance_squared(at, points[i].at));
        points[i].at = at;
    }
    return largest_move_m2;
}

void route_slide(const Edge *edges, Route *route)
{
    float shares[PATH_MAX_POINTS];
    for (uint32_t i = 1; i + 1 < route->count; i++) {
        Edge edge = track_of(edges, &route->points[i]);
        shares[i] =
            edge_unfolded_share(edge_view(&edge, route->points[i - 1].at), edge_view(&edge, route->points[i + 1].at));
    }
    slide(edges, route, shares);
}

void route_pull_taut(const Edge *edges, const Route *loose, Route *taut, uint16_t origins[PATH_MAX_POINTS])
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < loose->count; i++) {
        origins[count] = (uint16_t)i;
        taut->points[count] = loose->points[i];
        count += (i == 0) | (i + 1 == loose->count) | (loose->points[i].edge != NO_EDGE);
    }
    taut->count = count;
    float shares[PATH_MAX_POINTS];
    drop_slack(edges, taut, LOOSE_MARGIN_M, origins, shares);
    for (int slides = 0; slides < MOST_SLIDES; slides++) {
        bool moved = slide(edges, taut, shares) > square_f(SETTLED_M) && taut->count > 3;
        if (!drop_slack(edges, taut, 0, origins, shares) && !moved) {
            break;
        }
    }
}
