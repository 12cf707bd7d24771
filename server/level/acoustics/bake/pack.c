// Writes a finished draft in the layout of layout.h.
#include "level/acoustics/bake/draft.h"

#include <string.h>

#define UNSET UINT32_MAX

typedef struct Packing {
    const Draft *draft;
    uint32_t *rank_of;
    uint32_t *region_of;
    size_t *first_mark; // of each node's entries in `needed`
    bool *needed;
    uint32_t *hop_of; // each node's place among the hops of the node being packed

    ARRAY(Node) nodes;
    IdArray keys, values, hops;
    ARRAY(Doorway) doorways;
} Packing;

static void find_regions(Packing *packing)
{
    const Draft *draft = packing->draft;
    IdArray stack = {0};
    memset(packing->region_of, 0xFF, draft->nodes.count * sizeof(uint32_t));
    for (uint32_t seed = 0; seed < draft->nodes.count; seed++) {
        if (packing->region_of[seed] == UNSET) {
            packing->region_of[seed] = seed;
            ARRAY_PUSH(&stack, seed);
        }
        while (stack.count > 0) {
            const LinkArray *links = &draft->links[stack.items[--stack.count]];
            for (uint32_t i = 0; i < links->count; i++) {
                if (packing->region_of[links->items[i].node] == UNSET) {
                    packing->region_of[links->items[i].node] = seed;
                    ARRAY_PUSH(&stack, links->items[i].node);
                }
            }
        }
    }
    ARRAY_FREE(&stack);
}

static uint32_t place_of_hub(const DraftLabel *label, uint32_t hub)
{
    uint32_t low = 0;
    for (uint32_t high = label->count - 1; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (label->items[middle].hub < hub) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// Searches start only at anchors. A corner's entry is kept if an anchor's way to that hub passes it.
static void mark_way(Packing *packing, uint32_t node, uint32_t place)
{
    const DraftLabel *labels = packing->draft->labels;
    while (!packing->needed[packing->first_mark[node] + place]) {
        packing->needed[packing->first_mark[node] + place] = true;
        DraftEntry entry = labels[node].items[place];
        node = entry.next;
        place = place_of_hub(&labels[node], entry.hub);
    }
}

static void mark_needed_entries(Packing *packing)
{
    const Draft *draft = packing->draft;
    size_t total = 0;
    for (uint32_t node = 0; node < draft->nodes.count; node++) {
        packing->first_mark[node] = total;
        total += draft->labels[node].count;
    }
    packing->needed = NEW_ARRAY(bool, total);
    for (uint32_t anchor = draft->corner_count; anchor < draft->nodes.count; anchor++) {
        for (uint32_t place = 0; place < draft->labels[anchor].count; place++) {
            mark_way(packing, anchor, place);
        }
    }
}

static uint32_t heading_field(float component)
{
    return (uint32_t)lroundf(component * HEADING_ONE) % (1U << HEADING_BITS);
}

static uint32_t value_of(const Draft *draft, uint32_t node, DraftEntry entry)
{
    Vec3 heading =
        vec3_unit_or(vec3_sub(draft->nodes.items[entry.next].at, draft->nodes.items[node].at), vec3(0, 0, 0));
    uint32_t value = min_u32((uint32_t)lroundf(entry.length_m * STEPS_PER_M), MAX_STEPS);
    value = value << HEADING_BITS | heading_field(heading.x);
    value = value << HEADING_BITS | heading_field(heading.y);
    return value << HEADING_BITS | heading_field(heading.z);
}

static void pack_node(Packing *packing, uint32_t node)
{
    const Draft *draft = packing->draft;
    const DraftNode *from = &draft->nodes.items[node];
    uint32_t first_hop = packing->hops.count;
    ARRAY_PUSH(&packing->nodes,
               (Node){from->at, from->edge, packing->keys.count, first_hop, packing->region_of[node], from->tier});
    for (uint32_t place = 0; place < draft->labels[node].count; place++) {
        if (!packing->needed[packing->first_mark[node] + place]) {
            continue;
        }
        DraftEntry entry = draft->labels[node].items[place];
        uint32_t *hop = &packing->hop_of[entry.next];
        if (*hop == UNSET || *hop < first_hop) {
            *hop = packing->hops.count;
            ARRAY_PUSH(&packing->hops, packing->rank_of[entry.next]);
        }
        ARRAY_PUSH(&packing->keys, entry.hub << HOP_BITS | (*hop - first_hop));
        ARRAY_PUSH(&packing->values, value_of(draft, node, entry));
    }
}

static void pack_nodes(Packing *packing)
{
    const Draft *draft = packing->draft;
    for (uint32_t rank = 0; rank < draft->nodes.count; rank++) {
        packing->rank_of[draft->ranked.items[rank]] = rank;
        packing->hop_of[rank] = UNSET;
    }
    for (uint32_t rank = 0; rank < draft->nodes.count; rank++) {
        pack_node(packing, draft->ranked.items[rank]);
    }
    ARRAY_PUSH(&packing->nodes, (Node){.first_entry = packing->keys.count, .first_hop = packing->hops.count});
}

static void pack_doorways(Packing *packing)
{
    const Draft *draft = packing->draft;
    for (uint32_t i = 0; i < draft->doorways.count; i++) {
        Doorway doorway = draft->doorways.items[i];
        doorway.node = packing->rank_of[doorway.node];
        ARRAY_PUSH(&packing->doorways, doorway);
    }
    ARRAY_PUSH(&packing->doorways, (Doorway){.first_passage = draft->passages.count});
}

#define BYTES_OF(array)                                      \
    {                                                        \
        (array).items, (array).count * sizeof *(array).items \
    }

static Baked join_arrays(const Packing *packing)
{
    const Draft *draft = packing->draft;
    GraphHeader header = {ACOUSTIC_GRAPH_REVISION, draft->edges.count,    draft->nodes.count,   packing->keys.count,
                          packing->hops.count,     draft->doorways.count, draft->passages.count};
    const Baked parts[] = {
        {&header, sizeof header},  BYTES_OF(draft->edges),  BYTES_OF(packing->nodes),    BYTES_OF(packing->keys),
        BYTES_OF(packing->values), BYTES_OF(packing->hops), BYTES_OF(packing->doorways), BYTES_OF(draft->passages),
    };
    size_t size = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        size += parts[i].size;
    }
    Baked baked = {memory_alloc(size, 1), 0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].size > 0) {
            memcpy((char *)baked.bytes + baked.size, parts[i].bytes, parts[i].size);
            baked.size += parts[i].size;
        }
    }
    return baked;
}

Baked draft_pack(const Draft *draft)
{
    uint32_t node_count = draft->nodes.count;
    Packing packing = {
        .draft = draft,
        .rank_of = NEW_ARRAY(uint32_t, node_count),
        .region_of = NEW_ARRAY(uint32_t, node_count),
        .first_mark = NEW_ARRAY(size_t, node_count),
        .hop_of = NEW_ARRAY(uint32_t, node_count),
    };
    find_regions(&packing);
    mark_needed_entries(&packing);
    pack_nodes(&packing);
    pack_doorways(&packing);
    Baked baked = join_arrays(&packing);

    free(packing.rank_of);
    free(packing.region_of);
    free(packing.first_mark);
    free(packing.needed);
    free(packing.hop_of);
    ARRAY_FREE(&packing.nodes);
    ARRAY_FREE(&packing.keys);
    ARRAY_FREE(&packing.values);
    ARRAY_FREE(&packing.hops);
    ARRAY_FREE(&packing.doorways);
    return baked;
}
