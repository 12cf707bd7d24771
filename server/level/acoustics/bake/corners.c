// Corners are the graph's samples of the edges. They stand a little way off, where one can speak for a cluster of
// trims and bevels; the propagator pulls a path tight against the real edges afterwards.
#include "level/acoustics/bake/draft.h"

#include "base/heap.h"

#define SPACING_M 2.0F
// The rim of a ground plane is kilometres long and of little interest.
#define MOST_ON_A_LONG_EDGE 64
#define MOST_CORNERS_AT_FINEST 45000.0F
#define WIDEST_SPACING_M 16.0F
// How far above an edge a corner may float and still speak for it.
#define HIGHEST_M 0.4F
#define ALIKE_COS 0.6F
// On a level with many edges, carvings and trims are sampled less closely than architecture.
#define MANY_EDGES 4000
#define SHORTEST_ARCHITECTURE_M 1.5F
#define DETAIL_LOOSENESS 2.0F

// One that faces the same way and sees both of the candidate's faces makes it needless.
static bool stands_for(const Draft *draft, const DraftNode *kept, const DraftNode *candidate)
{
    const DiffractionEdge *edge = &draft->edges.items[candidate->edge];
    EdgeView view = edge_view(edge, kept->at);
    float behind_a_face_m = view.inward_m * edge->half_sin + fabsf(view.aside_m) * edge->half_cos;
    bool is_detail = !edge_is_plain(edge) || edge->length_m < SHORTEST_ARCHITECTURE_M;
    float looseness = is_detail && draft->edges.count > MANY_EDGES ? DETAIL_LOOSENESS : 1;
    return behind_a_face_m < EDGE_CLEARANCE_M && view.inward_m < 0 && -view.inward_m < HIGHEST_M * looseness &&
           vec3_dot(edge->inward, draft->edges.items[kept->edge].inward) > ALIKE_COS / looseness;
}

static float spacing_m(const Draft *draft)
{
    return SPACING_M * (float)(1U << draft->finest_tier);
}

static void choose_finest_tier(Draft *draft)
{
    float corner_count = 0;
    for (const DiffractionEdge *edge = draft->edges.items; edge < END_OF(draft->edges); edge++) {
        corner_count += edge->length_m / SPACING_M;
    }
    draft->finest_tier = (corner_count > MOST_CORNERS_AT_FINEST) + (corner_count > 8 * MOST_CORNERS_AT_FINEST);
}

static void sample_edge(const Draft *draft, uint32_t index, DraftNodeArray *candidates)
{
    const DiffractionEdge *edge = &draft->edges.items[index];
    Vec3 outward = vec3_scale(edge->inward, -1);
    uint32_t count = 1 + (uint32_t)(edge->length_m /
                                    clamp_f(edge->length_m / MOST_ON_A_LONG_EDGE, spacing_m(draft), WIDEST_SPACING_M));
    for (uint32_t i = 0; i < count; i++) {
        Vec3 on_edge = edge_point(edge, edge->length_m * ((float)i + 0.5F) / (float)count);
        float standoff_m = draft_room_m(draft, on_edge, outward, 2 * EDGE_STANDOFF_M) / 2;
        ARRAY_PUSH(candidates, (DraftNode){vec3_add_scaled(on_edge, outward, standoff_m), .edge = index});
    }
}

// Promotes corners of the tier below, earlier ones first, unless one nearby that faces the same way has been.
static void promote_to_tier(Draft *draft, uint32_t tier)
{
    DraftNode *nodes = draft->nodes.items;
    float radius_m = 1.5F * spacing_m(draft) * (float)tier;
    SpatialHash *places = spatial_hash_create(radius_m);
    for (uint32_t i = 0; i < draft->corner_count; i++) {
        if (nodes[i].tier == tier - 1) {
            spatial_hash_add(places, i, nodes[i].at);
        }
    }
    spatial_hash_freeze(places);
    IdArray near = {0};
    for (uint32_t i = 0; i < draft->corner_count; i++) {
        DraftNode *node = &nodes[i];
        if (node->tier < tier - 1) {
            continue;
        }
        Vec3 inward = draft->edges.items[node->edge].inward;
        bool is_needed = true;
        spatial_hash_find(places, node->at, radius_m, &near);
        for (const uint32_t *id = near.items; is_needed && id < END_OF(near); id++) {
            const DraftNode *other = &nodes[*id];
            is_needed = other->tier < tier ||
                        vec3_dot(inward, draft->edges.items[other->edge].inward) < ALIKE_COS / DETAIL_LOOSENESS;
        }
        node->tier += is_needed;
    }
    ARRAY_FREE(&near);
    spatial_hash_destroy(places);
}

void draft_place_corners(Draft *draft)
{
    choose_finest_tier(draft);
    Heap long_and_sharp_first = {0};
    for (uint32_t i = 0; i < draft->edges.count; i++) {
        const DiffractionEdge *edge = &draft->edges.items[i];
        float weight_m = roundf(edge->length_m * edge->half_cos * 64) / 64; // so that rounding decides no tie
        heap_push(&long_and_sharp_first, i, 1 / (1 + weight_m));
    }
    DraftNodeArray candidates = {0};
    while (long_and_sharp_first.count > 0) {
        sample_edge(draft, heap_pop(&long_and_sharp_first).id, &candidates);
    }
    draft_thin(draft, &candidates, &draft->nodes, 0, 0.7F * spacing_m(draft), stands_for);
    draft->corner_count = draft->nodes.count;
    for (uint32_t tier = 1; tier < LINK_TIERS; tier++) {
        promote_to_tier(draft, tier);
    }
    ARRAY_FREE(&candidates);
    ARRAY_FREE(&long_and_sharp_first);
}
