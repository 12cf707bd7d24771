// Passages are the distances between the doorways of a region. The two make the small graph in which the propagator
// looks for routes through doors.
#include "level/acoustics/bake/draft.h"

#include "base/heap.h"
#include "level/acoustics/propagation.h"

enum {
    MOST_PASSAGES_EACH = 192
};

static float distance_between_m(const DraftLabel *a, const DraftLabel *b)
{
    float least_m = INFINITY;
    for (uint32_t i = 0, j = 0; i < a->count && j < b->count;) {
        uint32_t a_hub = a->items[i].hub;
        uint32_t b_hub = b->items[j].hub;
        if (a_hub == b_hub) {
            least_m = min_f(least_m, a->items[i].length_m + b->items[j].length_m);
        }
        i += a_hub <= b_hub;
        j += b_hub <= a_hub;
    }
    return least_m;
}

static void add_passages_from(Draft *draft, const Doorway *from, Heap *nearest)
{
    nearest->count = 0;
    for (uint32_t i = 0; i < draft->doorways.count; i++) {
        const Doorway *to = &draft->doorways.items[i];
        if (to->door == from->door || vec3_distance(draft->nodes.items[from->node].at,
                                                    draft->nodes.items[to->node].at) > PROPAGATION_MAX_RANGE_M) {
            continue;
        }
        float length_m = distance_between_m(&draft->labels[from->node], &draft->labels[to->node]);
        if (length_m <= PROPAGATION_MAX_RANGE_M) {
            heap_push(nearest, i, length_m);
        }
    }
    for (uint32_t count = 0; count < MOST_PASSAGES_EACH && nearest->count > 0; count++) {
        HeapItem item = heap_pop(nearest);
        ARRAY_PUSH(&draft->passages, (Passage){item.id, item.cost});
    }
}

void draft_find_passages(Draft *draft)
{
    Heap nearest = {0};
    for (uint32_t i = 0; i < draft->doorways.count; i++) {
        draft->doorways.items[i].first_passage = draft->passages.count;
        add_passages_from(draft, &draft->doorways.items[i], &nearest);
    }
    ARRAY_FREE(&nearest);
}
