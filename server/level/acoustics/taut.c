#include "level/acoustics/taut.h"

// A round that moves no waypoint farther than this is the last.
#define SETTLED_M K("SETTLED", 0.3F)

enum {
    MOST_ROUNDS = 4
};

// Where a waypoint belongs on its edge, given where the next one lies on its own: along = base + gain * next.
typedef struct Slide {
    float base_m, gain;
} Slide;

// Each waypoint belongs where the path, unfolded about its edge, is straight. That ties it linearly to its two
// neighbours, so all are solved at once as a tridiagonal system. Moving them in turn would take dozens of rounds
// where two edges are close together, as in a doorway. Returns the square of the largest move.
static float slide(const Edge *edges, Route *route)
{
    Waypoint *points = route->points;
    uint32_t last = route->count - 1;
    Slide slides[PATH_MAX_POINTS];
    Vec3 before_start = points[0].at; // the waypoint before lies at before_start + before_along * (this one's place)
    Vec3 before_along = vec3(0, 0, 0);
    for (uint32_t i = 1; i < last; i++) {
        const Edge *edge = &edges[points[i].edge];
        const Edge *next = i + 1 < last ? &edges[points[i + 1].edge] : NULL;
        float share = edge_unfolded_share(edge_view(edge, points[i - 1].at), edge_view(edge, points[i + 1].at));
        Vec3 between = vec3_lerp(before_start, next ? next->start : points[last].at, share);
        float scale = 1 / max_f(1 - (1 - share) * vec3_dot(before_along, edge->along), 1e-4F);
        slides[i].base_m = scale * vec3_dot(vec3_sub(between, edge->start), edge->along);
        slides[i].gain = next ? scale * share * vec3_dot(next->along, edge->along) : 0;
        before_start = edge_point(edge, slides[i].base_m);
        before_along = vec3_scale(edge->along, slides[i].gain);
    }
    float largest_move_m2 = 0;
    float along_m = 0;
    for (uint32_t i = last - 1; i > 0; i--) {
        const Edge *edge = &edges[points[i].edge];
        along_m = clamp_f(slides[i].base_m + slides[i].gain * along_m, 0, edge->length_m);
        Vec3 at = edge_point(edge, along_m);
        largest_move_m2 = max_f(largest_move_m2, vec3_distance_squared(at, points[i].at));
        points[i].at = at;
    }
    return largest_move_m2;
}

// Also corrects each waypoint for a neighbour that was stopped by the end of its edge.
static bool drop_slack(const Edge *edges, Route *route, uint16_t *origins)
{
    Waypoint *points = route->points;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < route->count; i++) {
        if (i + 1 < route->count) {
            const Edge *edge = &edges[points[i].edge];
            EdgeView before = edge_view(edge, points[kept - 1].at);
            EdgeView after = edge_view(edge, points[i + 1].at);
            if (points[i].edge == points[i + 1].edge || !edge_catches(edge, before, after)) {
                continue;
            }
            points[i].at = edge_point(edge, edge_touch_m(edge, before, after));
        }
        origins[kept] = origins[i];
        points[kept++] = points[i];
    }
    bool dropped = kept < route->count;
    route->count = kept;
    return dropped;
}

void route_pull_taut(const Edge *edges, const Route *loose, Route *taut, uint16_t origins[PATH_MAX_POINTS])
{
    taut->count = 0;
    for (uint32_t i = 0; i < loose->count; i++) {
        if (i == 0 || i + 1 == loose->count || loose->points[i].edge != NO_EDGE) {
            origins[taut->count] = (uint16_t)i;
            taut->points[taut->count++] = loose->points[i];
        }
    }
    for (int round = 0; round < MOST_ROUNDS && taut->count > 2; round++) {
        STAT[4] += taut->count - 2; // KNOB
        bool moved = slide(edges, taut) > square_f(SETTLED_M) && taut->count > 3;
        if (!drop_slack(edges, taut, origins) && !moved) {
            break;
        }
    }
}
