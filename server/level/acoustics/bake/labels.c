// Turns the hubs' trees into the anchors' labels and the hubs' hops.
#include "level/acoustics/bake/draft.h"

// What is known of each node while one hub is added.
typedef struct Labelling {
    Draft *draft;
    uint32_t *next_entries; // in its label
    uint32_t *hops;         // its place among the hub's
    bool *leads_on;         // an anchor's way to the hub passes it
} Labelling;

static uint32_t heading_field(float component)
{
    return (uint32_t)floor_to_int(component * HEADING_ONE + 0.5F) % (1U << HEADING_BITS);
}

static uint32_t value_of(const Draft *draft, const TreeNode *anchor)
{
    const DraftNode *nodes = draft->nodes.items;
    Vec3 heading = vec3_unit_or(vec3_sub(nodes[anchor->parent].at, nodes[anchor->node].at), vec3(0, 0, 0));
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
        total += min_u32(next_entries[node], MAX_LABEL_ENTRIES);
        next_entries[node] = draft->packed_nodes[node].first_entry;
    }
    draft->packed_nodes[node_count].first_entry = total;
    ARRAY_RESERVE(&draft->keys, total);
    ARRAY_RESERVE(&draft->values, total);
    ARRAY_RESERVE(&draft->key_overflows, total);
    draft->keys.count = draft->values.count = draft->key_overflows.count = total;
    return next_entries;
}

static void add_entry(Labelling *labelling, uint32_t hub, const TreeNode *anchor)
{
    Draft *draft = labelling->draft;
    uint32_t entry = labelling->next_entries[anchor->node];
    if (entry < draft->packed_nodes[anchor->node + 1].first_entry) {
        uint32_t hop = labelling->hops[anchor->parent];
        draft->keys.items[entry] = hub << HUB_SHIFT | hop % (1U << HUB_SHIFT);
        draft->key_overflows.items[entry] = (uint8_t)(hop >> HUB_SHIFT);
        draft->values.items[entry] = value_of(draft, anchor);
        labelling->next_entries[anchor->node]++;
    }
}

// Searches start only at anchors, so a node gets a hop only where one's way to the hub passes it.
static void add_hub(Labelling *labelling, uint32_t hub)
{
    Draft *draft = labelling->draft;
    Tree tree = draft->trees[hub];
    uint32_t first_hop = draft->hops.count;
    for (const TreeNode *reached = END_OF(tree); reached != tree.items;) {
        reached--;
        labelling->leads_on[reached->parent] |=
            labelling->leads_on[reached->node] | draft_is_anchor(draft, reached->node);
    }
    for (const TreeNode *reached = tree.items; reached < END_OF(tree); reached++) {
        if (labelling->leads_on[reached->node]) {
            labelling->leads_on[reached->node] = false;
            labelling->hops[reached->node] = draft->hops.count - first_hop;
            ARRAY_PUSH(&draft->hops, (HubHop){reached->node, labelling->hops[reached->parent]});
        }
        if (draft_is_anchor(draft, reached->node)) {
            add_entry(labelling, hub, reached);
        }
    }
    draft->packed_nodes[hub + 1].first_hop = draft->hops.count;
}

void draft_label_anchors(Draft *draft)
{
    uint32_t node_count = draft->nodes.count;
    Labelling labelling = {draft, lay_out_labels(draft), NEW_ARRAY(uint32_t, node_count), NEW_ARRAY(bool, node_count)};
    for (uint32_t hub = 0; hub < node_count; hub++) {
        add_hub(&labelling, hub);
    }
    free(labelling.next_entries);
    free(labelling.hops);
    free(labelling.leads_on);
}
