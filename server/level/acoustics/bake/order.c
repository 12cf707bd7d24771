// Puts neighbours side by side in memory, since they are read together.
#include "level/acoustics/bake/draft.h"

#include "base/random.h"
#include "level/scatter.h"

#include <string.h>

enum {
    MOST_NODES = MAX_NODES / 2
};

typedef struct Placed {
    uint64_t place;
    uint64_t hash; // settles a tie, so that no edit changes the order of what it leaves
    uint32_t index;
} Placed;

// Puts two zero bits above each of the low 17.
static uint64_t spread_bits(float cell)
{
    uint64_t bits = (uint32_t)cell & 0x1FFFF;
    bits = (bits | bits << 32) & 0x001F00000000FFFF;
    bits = (bits | bits << 16) & 0x001F0000FF0000FF;
    bits = (bits | bits << 8) & 0x100F00F00F00F00F;
    bits = (bits | bits << 4) & 0x10C30C30C30C30C3;
    return (bits | bits << 2) & 0x1249249249249249;
}

// The place of a point's metre cell along a Z-order curve.
static uint64_t curve_place(Vec3 point)
{
    float origin_m = 2 * WORLD_LIMIT_M + 0.37F; // off the round numbers that levels are built on
    return spread_bits(point.x + origin_m) | spread_bits(point.y + origin_m) << 1 |
           spread_bits(point.z + origin_m) << 2;
}

static int compare_places(const void *left, const void *right)
{
    const Placed *a = left;
    const Placed *b = right;
    if (a->place != b->place) {
        return a->place < b->place ? -1 : 1;
    }
    if (a->hash != b->hash) {
        return a->hash < b->hash ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

// Sorts `order`, and returns a copy of the items in that order.
static void *sorted_copy(const void *items, size_t item_size, Placed *order, uint32_t count)
{
    qsort(order, count, sizeof *order, compare_places);
    char *sorted = memory_alloc(count, item_size);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(sorted + i * item_size, (const char *)items + order[i].index * item_size, item_size);
    }
    return sorted;
}

void draft_sort_edges(Draft *draft)
{
    EdgeArray edges = draft->edges;
    Placed *order = NEW_ARRAY(Placed, edges.count);
    for (uint32_t i = 0; i < edges.count; i++) {
        Vec3 middle = edge_point(&edges.items[i], edges.items[i].length_m / 2);
        order[i] = (Placed){curve_place(middle), scatter_seed_at(middle), i};
    }
    draft->edges =
        (EdgeArray){sorted_copy(edges.items, sizeof *edges.items, order, edges.count), edges.count, edges.count};
    ARRAY_FREE(&edges);
    free(order);
}

// A level with more than a graph can hold keeps its highest tiers, and a fair share of the next.
static uint32_t keep_the_most_useful(const Draft *draft, Placed *order)
{
    for (uint32_t i = 0; i < draft->nodes.count; i++) {
        const DraftNode *node = &draft->nodes.items[i];
        uint64_t tier = node->tier + (node->edge != NO_EDGE);
        order[i] = (Placed){1 + ANCHOR_TIERS - tier, place_hash(node->at), i};
    }
    for (const Doorway *doorway = draft->doorways.items; doorway < END_OF(draft->doorways); doorway++) {
        order[doorway->node].place = 0;
    }
    if (draft->nodes.count > MOST_NODES) {
        qsort(order, draft->nodes.count, sizeof *order, compare_places);
    }
    return min_u32(draft->nodes.count, MOST_NODES);
}

static uint64_t node_hash(const Draft *draft, const DraftNode *node)
{
    uint64_t hash = hash_chain(place_hash(node->at), node->tier);
    if (node->edge != NO_EDGE) {
        const DiffractionEdge *edge = &draft->edges.items[node->edge];
        const float traits[] = {edge->inward.x, edge->inward.y, edge->inward.z, edge->half_sin, edge->half_cos};
        hash = hash_more(hash, traits, sizeof traits);
    }
    return hash_u64(hash);
}

static void compare_nodes(Draft *draft)
{
    draft->hashes = NEW_ARRAY(uint64_t, draft->nodes.count);
    Marks marks = {0};
    for (uint32_t i = 0; i < draft->nodes.count; i++) {
        const DraftNode *node = &draft->nodes.items[i];
        bool is_repeated = i > 0 && vec3_equal(node->at, node[-1].at);
        draft->hashes[i] = hash_u64(node_hash(draft, node) + (is_repeated ? draft->hashes[i - 1] : 0));
        ARRAY_PUSH(&marks, (Mark){draft->hashes[i], {node->at, node->at}});
    }
    draft->renumbering = reuse_compare(draft->reuse, &marks);
}

void draft_sort_nodes(Draft *draft)
{
    DraftNodeArray nodes = draft->nodes;
    Placed *order = NEW_ARRAY(Placed, nodes.count);
    uint32_t count = keep_the_most_useful(draft, order);
    for (uint32_t i = 0; i < count; i++) {
        order[i].place = curve_place(nodes.items[order[i].index].at);
    }
    draft->nodes = (DraftNodeArray){sorted_copy(nodes.items, sizeof *nodes.items, order, count), count, count};
    uint32_t *new_places = NEW_ARRAY(uint32_t, nodes.count);
    for (uint32_t i = 0; i < count; i++) {
        new_places[order[i].index] = i;
    }
    for (Doorway *doorway = draft->doorways.items; doorway < END_OF(draft->doorways); doorway++) {
        doorway->node = new_places[doorway->node];
    }
    free(new_places);
    ARRAY_FREE(&nodes);
    free(order);
    compare_nodes(draft);
}
