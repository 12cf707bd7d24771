#include "level/acoustics/bake/edges.h"

#include "base/heap.h"
#include "level/acoustics/route.h"

#define ON_LINE_M 0.004F
#define TOUCHING_M 0.03F

typedef struct Joining {
    const Rays *rays;
    unsigned stops;
    const EdgeArray *pieces;
    SpatialHash *ends;
    bool *taken;
    IdArray members, near;
} Joining;

static bool continues(const DiffractionEdge *edge, const DiffractionEdge *piece)
{
    return vec3_dot(edge->inward, piece->inward) > 0.999F && fabsf(edge->half_sin - piece->half_sin) < 0.02F &&
           edge_view(edge, piece->start).away_m < ON_LINE_M &&
           edge_view(edge, edge_point(piece, piece->length_m)).away_m < ON_LINE_M;
}

// Fails where a sheet crosses the line between the two.
static bool extend(const Joining *joining, DiffractionEdge *edge, const DiffractionEdge *piece)
{
    float a_m = edge_view(edge, piece->start).along_m;
    float b_m = edge_view(edge, edge_point(piece, piece->length_m)).along_m;
    float first_m = min_f(0, min_f(a_m, b_m));
    float last_m = max_f(edge->length_m, max_f(a_m, b_m));
    if (rays_blocked(joining->rays, edge_point(edge, first_m), edge_point(edge, last_m), joining->stops)) {
        return false;
    }
    edge->start = edge_point(edge, first_m);
    edge->length_m = last_m - first_m;
    return true;
}

static void absorb_near(Joining *joining, DiffractionEdge *edge, Vec3 end)
{
    spatial_hash_find(joining->ends, end, TOUCHING_M, &joining->near);
    for (uint32_t i = 0; i < joining->near.count; i++) {
        uint32_t index = joining->near.items[i];
        const DiffractionEdge *piece = &joining->pieces->items[index];
        if (!joining->taken[index] && continues(edge, piece) && extend(joining, edge, piece)) {
            joining->taken[index] = true;
            ARRAY_PUSH(&joining->members, index);
        }
    }
}

static DiffractionEdge grow_from(Joining *joining, uint32_t seed)
{
    DiffractionEdge edge = joining->pieces->items[seed];
    joining->taken[seed] = true;
    joining->members.count = 0;
    ARRAY_PUSH(&joining->members, seed);
    for (uint32_t i = 0; i < joining->members.count; i++) {
        const DiffractionEdge *piece = &joining->pieces->items[joining->members.items[i]];
        absorb_near(joining, &edge, piece->start);
        absorb_near(joining, &edge, edge_point(piece, piece->length_m));
    }
    return edge;
}

// An edge ends on another face, as a lintel does on the jamb, and a path must not graze that one either.
static DiffractionEdge with_ends_clear(DiffractionEdge edge)
{
    float trim_m = min_f(EDGE_CLEARANCE_M, edge.length_m / 2);
    edge.start = edge_point(&edge, trim_m);
    edge.length_m -= 2 * trim_m;
    return edge;
}

DiffractionEdge edge_forwards(DiffractionEdge edge)
{
    if (route_runs_backwards(vec3(0, 0, 0), edge.along)) {
        edge.start = edge_point(&edge, edge.length_m);
        edge.along = vec3_scale(edge.along, -1);
    }
    return edge;
}

void edges_join(const Rays *rays, unsigned stops, const EdgeArray *pieces, EdgeArray *joined)
{
    Joining joining = {rays, stops, pieces, .ends = spatial_hash_create(0.5F), .taken = NEW_ARRAY(bool, pieces->count)};
    Heap longest_first = {0}; // which gives the edge its shape, however the level is turned
    for (uint32_t i = 0; i < pieces->count; i++) {
        heap_push(&longest_first, i, 1 / (1 + pieces->items[i].length_m));
        spatial_hash_add(joining.ends, i, pieces->items[i].start);
        spatial_hash_add(joining.ends, i, edge_point(&pieces->items[i], pieces->items[i].length_m));
    }
    spatial_hash_build(joining.ends);
    while (longest_first.count > 0) {
        uint32_t seed = heap_pop(&longest_first).id;
        if (!joining.taken[seed]) {
            ARRAY_PUSH(joined, edge_forwards(with_ends_clear(grow_from(&joining, seed))));
        }
    }
    ARRAY_FREE(&longest_first);
    spatial_hash_destroy(joining.ends);
    free(joining.taken);
    ARRAY_FREE(&joining.members);
    ARRAY_FREE(&joining.near);
}
