#include "level/acoustics/bake/edges.h"

#include <string.h>

#define MEETING_M 0.05F
#define WIDEST_NARROW_FACE_M 1.5F

static float length_of_m(const EdgeArray *edges, uint32_t edge)
{
    return edge == NO_EDGE ? -1 : edges->items[edge].length_m;
}

// Keeps the two longest of the edges that pass `end`.
static void find_joins_at(const EdgeArray *edges, uint32_t index, Vec3 end, const IdArray *near, uint32_t joins[2])
{
    for (uint32_t i = 0; i < near->count; i++) {
        uint32_t other = near->items[i];
        const DiffractionEdge *edge = &edges->items[other];
        EdgeView view = edge_view(edge, end);
        if (other == index || !edge_is_plain(edge) || other == joins[0] || view.away_m > MEETING_M ||
            vec3_distance(edge_touch(edge, view, view), end) > MEETING_M ||
            vec3_dot(edge->inward, edges->items[index].inward) < -0.5F) { // the far side of a thin wall
            continue;
        }
        if (edge->length_m > length_of_m(edges, joins[0])) {
            joins[1] = joins[0];
            joins[0] = other;
        } else if (edge->length_m > length_of_m(edges, joins[1])) {
            joins[1] = other;
        }
    }
}

// The nearest edge that runs the same way and lies in the face on the given side, which is -1 or 1.
static uint32_t find_across(const EdgeArray *edges, const DiffractionEdge *edge, float side, const IdArray *near)
{
    Vec3 middle = edge_point(edge, edge->length_m / 2);
    uint32_t nearest = NO_EDGE;
    float least_m = WIDEST_NARROW_FACE_M;
    for (uint32_t i = 0; i < near->count; i++) {
        const DiffractionEdge *other = &edges->items[near->items[i]];
        if (other == edge || !edge_is_plain(other) || fabsf(vec3_dot(other->along, edge->along)) < 0.7F) {
            continue;
        }
        EdgeView view = edge_view(edge, edge_touch(other, edge_view(other, middle), edge_view(other, middle)));
        float across_m = view.inward_m * edge->half_cos + side * view.aside_m * edge->half_sin;
        float off_face_m = view.inward_m * edge->half_sin - side * view.aside_m * edge->half_cos;
        if (across_m > EDGE_CLEARANCE_M && across_m < least_m && fabsf(off_face_m) < 2 * EDGE_CLEARANCE_M &&
            view.along_m > 0 && view.along_m < edge->length_m) {
            least_m = across_m;
            nearest = near->items[i];
        }
    }
    return nearest;
}

void edges_find_neighbours(EdgeArray *edges, const SpatialHash *marks)
{
    IdArray near = {0};
    for (uint32_t index = 0; index < edges->count; index++) {
        DiffractionEdge *edge = &edges->items[index];
        memset(edge->neighbours, 0xFF, sizeof edge->neighbours);
        if (!edge_is_plain(edge)) {
            continue;
        }
        for (int end = 0; end < 2; end++) {
            Vec3 at = edge_point(edge, end ? edge->length_m : 0);
            spatial_hash_find(marks, at, EDGE_MARK_SPACING_M / 2 + MEETING_M, &near);
            find_joins_at(edges, index, at, &near, &edge->neighbours[end ? EDGE_AT_END : EDGE_AT_START]);
        }
        spatial_hash_find(marks, edge_point(edge, edge->length_m / 2), WIDEST_NARROW_FACE_M + EDGE_MARK_SPACING_M / 4,
                          &near);
        edge->neighbours[EDGE_ACROSS_FACE] = find_across(edges, edge, -1, &near);
        edge->neighbours[EDGE_ACROSS_FACE + 1] = find_across(edges, edge, 1, &near);
    }
    ARRAY_FREE(&near);
}
