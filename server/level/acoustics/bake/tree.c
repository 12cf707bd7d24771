#include "level/acoustics/bake/tree.h"

#include "level/acoustics/propagation.h"

// What counts as "as good". Exact labels would have to name nearly every node in view.
static float SLACK_SHARE, SLACK_M;
// Each hop costs this much more, so that of two equal paths the one with fewer corners wins.
#define HOP_M 0.01F
// The graph's paths are a little longer than the tightened ones.
#define FARTHEST_M ((float)MAX_STEPS / STEPS_PER_M)
_Static_assert(MAX_STEPS / STEPS_PER_M >= (int)PROPAGATION_MAX_RANGE_M, "labels must span the longest route");

typedef struct Visit {
    float length_m;
    uint32_t parent;
} Visit;

TreeGrower tree_grower_create(uint32_t node_count)
{
    SLACK_SHARE = knob("SLACK", 0.01F);
    SLACK_M = knob("SLACKM", 0.1F); // KNOB
    TreeGrower grower = {.visits = NEW_ARRAY(Visit, node_count), .root_to_hub_m = NEW_ARRAY(float, node_count)};
    for (uint32_t i = 0; i < node_count; i++) {
        grower.visits[i].length_m = FARTHEST_M;
        grower.root_to_hub_m[i] = INFINITY;
    }
    return grower;
}

void tree_grower_free(TreeGrower *grower)
{
    free(grower->visits);
    free(grower->root_to_hub_m);
    ARRAY_FREE(&grower->touched);
    ARRAY_FREE(&grower->frontier);
}

static bool already_known(const TreeGrower *grower, const DraftLabel *label, float length_m)
{
    float good_enough_m = length_m * (1 + SLACK_SHARE) + SLACK_M;
    for (uint32_t i = label->count; i-- > 0;) {
        if (grower->root_to_hub_m[label->items[i].hub] + label->items[i].length_m <= good_enough_m) {
            return true;
        }
    }
    return label->count >= MAX_LABEL_ENTRIES / 2;
}

static void reach(TreeGrower *grower, uint32_t node, float length_m, uint32_t parent)
{
    Visit *visit = &grower->visits[node];
    if (length_m < visit->length_m) {
        if (visit->length_m == FARTHEST_M) {
            ARRAY_PUSH(&grower->touched, node);
        }
        *visit = (Visit){length_m, parent};
        heap_push(&grower->frontier, node, length_m);
    }
}

static void search(TreeGrower *grower, const Draft *draft, uint32_t root, Tree *tree)
{
    reach(grower, root, 0, 0);
    while (grower->frontier.count > 0) {
        HeapItem nearest = heap_pop(&grower->frontier);
        Visit visit = grower->visits[nearest.id];
        if (nearest.cost > visit.length_m ||
            (nearest.id != root && already_known(grower, &draft->labels[nearest.id], visit.length_m))) {
            continue;
        }
        ARRAY_PUSH(tree, (Twig){nearest.id, visit.parent, visit.length_m});
        const LinkArray *links = &draft->links[nearest.id];
        for (uint32_t i = 0; i < links->count; i++) {
            reach(grower, links->items[i].node, visit.length_m + links->items[i].length_m + HOP_M, tree->count - 1);
        }
    }
}

void tree_grow(TreeGrower *grower, const Draft *draft, uint32_t root, Tree *tree)
{
    const DraftLabel *label = &draft->labels[root];
    for (uint32_t i = 0; i < label->count; i++) {
        grower->root_to_hub_m[label->items[i].hub] = label->items[i].length_m;
    }
    tree->count = 0;
    search(grower, draft, root, tree);

    for (uint32_t i = 0; i < label->count; i++) {
        grower->root_to_hub_m[label->items[i].hub] = INFINITY;
    }
    while (grower->touched.count > 0) {
        grower->visits[grower->touched.items[--grower->touched.count]].length_m = FARTHEST_M;
    }
}
