// Puts neighbours side by side in memory, since they are read together.
#include "level/acoustics/bake/draft.h"

#include <string.h>

enum {
    MOST_NODES = MAX_NODES / 2
};

typedef struct Placed {
    uint64_t place;
    uint32_t index;
} Placed;

// The place of a point's metre cell along a Z-order curve.
static uint64_t curve_place(Vec3 point)
{
    float origin_m = 2 * WORLD_LIMIT_M + 0.37F; // off the round numbers that levels are built on
    uint32_t cells[] = {(uint32_t)(point.x + origin_m), (uint32_t)(point.y + origin_m), (uint32_t)(point.z + origin_m)};
    uint64_t place = 0;
    for (int bit = 3 * 17; bit-- > 0;) {
        place = place << 1 | (cells[bit % 3] >> bit / 3 & 1);
    }
    return place;
}

static int compare_places(const void *left, const void *right)
{
    const Placed *a = left;
    const Placed *b = right;
    if (a->place != b->place) {
        return a->place < b->place ? -1 : 1;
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
        order[i] = (Placed){curve_place(edge_point(&edges.items[i], edges.items[i].length_m / 2)), i};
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
        order[i] = (Placed){(ANCHOR_TIERS - tier) << 32 | (uint32_t)place_hash(node->at), i};
    }
    for (const Doorway *doorway = draft->doorways.items; doorway < END_OF(draft->doorways); doorway++) {
        order[doorway->node].place = 0;
    }
    if (draft->nodes.count > MOST_NODES) {
        qsort(order, draft->nodes.count, sizeof *order, compare_places);
    }
    return min_u32(draft->nodes.count, MOST_NODES);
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
}
