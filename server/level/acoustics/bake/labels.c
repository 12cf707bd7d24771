// Turns the hubs' trees into the anchors' labels and the hubs' hops.
#include "level/acoustics/bake/draft.h"

#include <string.h>

static uint32_t heading_field(float component)
{
    return (uint32_t)floor_to_int(component * HEADING_ONE + 0.5F) % (1U << HEADING_BITS);
}

static uint32_t value_of(const Draft *draft, const TreeNode *anchor, const TreeNode *next)
{
    const DraftNode *nodes = draft->nodes.items;
    Vec3 heading = vec3_unit_or(vec3_sub(nodes[next->node].at, nodes[anchor->node].at), vec3(0, 0, 0));
    uint32_t value = min_u32((uint32_t)((float)anchor->steps * (STEPS_PER_M / DRAFT_STEPS_PER_M) + 0.5F), MAX_STEPS);
    value = value << HEADING_BITS | heading_field(heading.x);
    value = value << HEADING_BITS | heading_field(heading.y);
    return value << HEADING_BITS | heading_field(heading.z);
}

// Returns each label's next free entry.
static uint32_t *lay_out_labels(Draft *draft)
{
    uint32_t node_count = draft->nodes.count;
    uint32_t *next_entries = NEW_ARRAY(uint32_t, node_count);
    for (const Tree *tree = draft->trees; tree < draft->trees + node_count; tree++) {
        for (const TreeNode *reached = tree->items; reached < END_OF(*tree); reached++) {
            next_entries[reached->node] += draft_is_anchor(draft, reached->node);
        }
    }
    draft->packed_nodes = NEW_ARRAY(Node, node_count + 1);
    uint32_t total = 0;
    for (uint32_t node = 0; node < node_count; node++) {
        const DraftNode *from = &draft->nodes.items[node];
        draft->packed_nodes[node] = (Node){from->at, from->edge, total, 0, draft->regions[node], from->tier};
        total += next_entries[node];
        next_entries[node] = draft->packed_nodes[node].first_entry;
    }
    draft->packed_nodes[node_count].first_entry = total;
    ARRAY_RESERVE(&draft->keys, total);
    ARRAY_RESERVE(&draft->values, total);
    ARRAY_RESERVE(&draft->key_overflows, total);
    draft->keys.count = draft->values.count = draft->key_overflows.count = total;
    return next_entries;
}

// Searches start only at anchors, so a node gets a hop only where another's way to the hub passes it.
static void add_hub(Draft *draft, uint32_t hub, uint32_t *next_entries, IdArray *scratch)
{
    const Tree *tree = &draft->trees[hub];
    uint32_t first_hop = draft->hops.count;
    ARRAY_RESERVE(scratch, tree->count);
    uint32_t *places = memset(scratch->items, 0xFF, tree->count * sizeof *places); // among the hub's hops
    for (const TreeNode *reached = tree->items; reached < END_OF(*tree); reached++) {
        const TreeNode *next = &tree->items[reached->parent];
        if (places[reached->parent] == NO_ID) {
            places[reached->parent] = draft->hops.count - first_hop;
            ARRAY_PUSH(&draft->hops, (HubHop){next->node, places[next->parent]});
        }
        if (draft_is_anchor(draft, reached->node)) {
            uint32_t entry = next_entries[reached->node]++;
            draft->keys.items[entry] = hub << HUB_SHIFT | places[reached->parent] % (1U << HUB_SHIFT);
            draft->key_overflows.items[entry] = (uint8_t)(places[reached->parent] >> HUB_SHIFT);
            draft->values.items[entry] = value_of(draft, reached, next);
        }
    }
    draft->packed_nodes[hub + 1].first_hop = draft->hops.count;
}

void draft_label_anchors(Draft *draft)
{
    uint32_t *next_entries = lay_out_labels(draft);
    IdArray scratch = {0};
    ARRAY_RESERVE(&scratch, 1);
    for (uint32_t hub = 0; hub < draft->nodes.count; hub++) {
        add_hub(draft, hub, next_entries, &scratch);
        ARRAY_FREE(&draft->trees[hub]);
    }
    ARRAY_FREE(&scratch);
    free(next_entries);
}
