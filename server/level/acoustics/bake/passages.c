// Passages are the distances between the doorways of a region. The two make the small graph in which the propagator
// looks for routes through doors.
#include "level/acoustics/bake/draft.h"

#include "base/heap.h"
#include "level/acoustics/propagation.h"

#define SHORT_WAY_ROUND_M 20.0F
#define ROUNDING_M 0.2F

enum {
    MOST_PASSAGES_EACH = 192
};

static float distance_between_m(const Draft *draft, const Node *a, const Node *b)
{
    const uint32_t *keys = draft->keys.items;
    const uint32_t *values = draft->values.items;
    uint32_t least_steps = UINT32_MAX;
    for (uint32_t i = a->first_entry, j = b->first_entry; i < a[1].first_entry && j < b[1].first_entry;) {
        uint32_t a_hub = keys[i] >> HUB_SHIFT;
        uint32_t b_hub = keys[j] >> HUB_SHIFT;
        if (a_hub == b_hub) {
            least_steps = min_u32(least_steps, (values[i] >> 3 * HEADING_BITS) + (values[j] >> 3 * HEADING_BITS));
        }
        i += a_hub <= b_hub;
        j += b_hub <= a_hub;
    }
    return least_steps == UINT32_MAX ? INFINITY : (float)least_steps / STEPS_PER_M;
}

static float way_between_m(const Draft *draft, const Doorway *a, const Doorway *b)
{
    const Node *from = &draft->packed_nodes[a->node];
    const Node *to = &draft->packed_nodes[b->node];
    bool may_be_joined = from->region == to->region && vec3_distance(from->at, to->at) <= PROPAGATION_MAX_ROUTE_M;
    return may_be_joined ? distance_between_m(draft, from, to) : INFINITY;
}

// Where the way round a thin wall is short, it is as good as the way through.
static void drop_needless_crossings(Draft *draft)
{
    uint32_t kept = 0;
    for (const Doorway *pair = draft->doorways.items; pair < END_OF(draft->doorways); pair += 2) {
        if (pair->door != NO_DOOR || way_between_m(draft, &pair[0], &pair[1]) > SHORT_WAY_ROUND_M) {
            draft->doorways.items[kept++] = pair[0];
            draft->doorways.items[kept++] = pair[1];
        }
    }
    draft->doorways.count = kept;
}

typedef struct PassageSearch {
    Heap in_line; // by the straight line, which no way is much shorter than
    Heap nearest;
} PassageSearch;

static void add_passages_from(Draft *draft, uint32_t index, PassageSearch *search)
{
    const Doorway *from = &draft->doorways.items[index];
    const Node *nodes = draft->packed_nodes;
    search->in_line.count = search->nearest.count = 0;
    for (uint32_t i = 0; i < draft->doorways.count; i++) {
        const Doorway *to = &draft->doorways.items[i];
        bool is_same = from->door == NO_DOOR ? i / 2 == index / 2 : to->door == from->door;
        if (!is_same && nodes[to->node].region == nodes[from->node].region) {
            heap_push(&search->in_line, i,
                      max_f(vec3_distance(nodes[from->node].at, nodes[to->node].at) - ROUNDING_M, 0));
        }
    }
    for (uint32_t count = 0; count < MOST_PASSAGES_EACH && search->in_line.count + search->nearest.count > 0;) {
        if (search->nearest.count > 0 &&
            (search->in_line.count == 0 || heap_least_cost(&search->nearest) < heap_least_cost(&search->in_line))) {
            HeapItem item = heap_pop(&search->nearest);
            ARRAY_PUSH(&draft->passages, (DoorwayLink){item.id, item.cost});
            count++;
            continue;
        }
        uint32_t other = heap_pop(&search->in_line).id;
        float length_m = way_between_m(draft, from, &draft->doorways.items[other]);
        if (length_m <= PROPAGATION_MAX_ROUTE_M) {
            heap_push(&search->nearest, other, length_m);
        }
    }
}

void draft_find_passages(Draft *draft)
{
    drop_needless_crossings(draft);
    PassageSearch search = {0};
    for (uint32_t i = 0; i < draft->doorways.count; i++) {
        draft->doorways.items[i].first_passage = draft->passages.count;
        add_passages_from(draft, i, &search);
    }
    ARRAY_PUSH(&draft->doorways, (Doorway){.first_passage = draft->passages.count});
    ARRAY_FREE(&search.in_line);
    ARRAY_FREE(&search.nearest);
}
