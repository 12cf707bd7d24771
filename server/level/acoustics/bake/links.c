// Links the nodes that see each other, leaving out links that no shortest path needs.
#include "base/sort.h"
#include "level/acoustics/bake/draft.h"

#include "base/heap.h"

#define LONGEST_LINK_M 250.0F
// Nodes this close are linked whichever way they face.
#define ALWAYS_LINKED_M 2.0F
// A corner also speaks for neighbours that face a little differently.
#define FACING_MARGIN_RADIANS 0.25F

// A neighbour's reach is taken to be at least this share of a node's own.
#define REACH_MARGIN 0.8F
#define CORNER_TOLL_M 0.02F
#define ANCHOR_TOLL_M 0.25F

enum {
    NODES_BETWEEN_REPORTS = 1024,
};

// Of each tier: for a corner, and for an anchor, where a way that sets out wrongly is not put right later.
static const uint32_t NODES_IN_REACH[2][LINK_TIERS] = {{100, 250, 300}, {400, 500, 300}};

typedef struct Neighbour {
    uint32_t node;
    float length_m;
} Neighbour;

typedef ARRAY(Neighbour) Neighbours;

typedef struct Reach {
    float radius_m[LINK_TIERS]; // within which it weighs the nodes of each tier
    Vec3 outward;
    float head_on_cos; // a link nearer than this to `outward` runs into the edge, and cannot bend round it
} Reach;

typedef struct LinkScratch {
    IdArray near, candidates;
    ARRAY(Vec3) targets;
    ARRAY(bool) blocked;
    Heap in_view;
} LinkScratch;

typedef struct Linking {
    Draft *draft;
    SpatialHash *places[LINK_TIERS]; // of the nodes of each tier and above
    Reach *reaches;
    Neighbours *wanted;      // by each node, in order of length
    IdArray *ends;           // of those, for the next bake
    Renumbering renumbering; // of the nodes
    uint32_t first_node;     // of the batch in hand
    LinkScratch scratch[WORKERS_MAX];
} Linking;

// An anchor's finest tier is left out, since no way passes one that another would not serve.
static uint32_t link_tier(const DraftNode *node)
{
    return min_u32(node->edge == NO_EDGE && node->tier > 0 ? node->tier - 1 : node->tier, LINK_TIERS - 1);
}

// Dense places get short links and sparse ones long links, so the work for each node is bounded. The radius goes in
// steps, so that an edit changes few.
static float reach_among_m(const SpatialHash *places, Vec3 at, float radius_m, uint32_t wanted, IdArray *near)
{
    for (spatial_hash_find(places, at, radius_m, near); 3 * near->count < 2 * wanted && radius_m < LONGEST_LINK_M;
         spatial_hash_find(places, at, radius_m, near)) {
        radius_m = min_f(radius_m * (4 * near->count < wanted ? 1.5625F : 1.25F), LONGEST_LINK_M);
    }
    return radius_m;
}

static void measure_reach(void *context, uint32_t index, uint32_t worker)
{
    Linking *linking = context;
    const DraftNode *node = &linking->draft->nodes.items[index];
    Reach reach = {.head_on_cos = 2};
    for (uint32_t tier = 0; tier < LINK_TIERS; tier++) {
        reach.radius_m[tier] =
            reach_among_m(linking->places[tier], node->at, tier ? reach.radius_m[tier - 1] : 4,
                          NODES_IN_REACH[node->edge == NO_EDGE][tier], &linking->scratch[worker].near);
    }
    if (node->edge != NO_EDGE) {
        const DiffractionEdge *edge = &linking->draft->edges.items[node->edge];
        reach.outward = vec3_scale(edge->inward, -1);
        reach.head_on_cos = cosf(max_f(0, atan2f(edge->half_sin, edge->half_cos) - FACING_MARGIN_RADIANS));
    }
    linking->reaches[index] = reach;
}

static bool weighs(const Linking *linking, uint32_t node, uint32_t other, float length_m)
{
    return length_m <= linking->reaches[node].radius_m[link_tier(&linking->draft->nodes.items[other])];
}

static bool could_serve(const Linking *linking, uint32_t a, uint32_t b, float length_m)
{
    const DraftNode *nodes = linking->draft->nodes.items;
    if (nodes[a].edge == NO_EDGE && nodes[b].edge == NO_EDGE) {
        uint32_t tier = min_u32(nodes[a].tier, nodes[b].tier);
        return length_m < 2 * (tier == ANCHOR_TIERS - 1 ? OPEN_GROUND_SPACING_M : anchor_spacing_m(tier));
    }
    const Reach *from = &linking->reaches[a];
    const Reach *to = &linking->reaches[b];
    Vec3 span = vec3_sub(nodes[b].at, nodes[a].at);
    return length_m < ALWAYS_LINKED_M || (vec3_dot(span, from->outward) <= from->head_on_cos * length_m &&
                                          -vec3_dot(span, to->outward) <= to->head_on_cos * length_m);
}

static bool two_hops_serve(const Linking *linking, uint32_t index, Neighbour link)
{
    const Neighbours *shorter = &linking->wanted[index];
    float slack = draft_slack(linking->draft) / 2;
    const DraftNode *nodes = linking->draft->nodes.items;
    for (uint32_t i = 0; i < shorter->count; i++) {
        Neighbour first = shorter->items[i];
        float left_m = link.length_m * (1 + slack) - first.length_m;
        float second_m2 = vec3_distance_squared(nodes[first.node].at, nodes[link.node].at);
        if (second_m2 > square_f(left_m) || nodes[first.node].edge == NO_EDGE) {
            continue;
        }
        float second_m = sqrtf(second_m2);
        if (max_f(first.length_m, second_m) < link.length_m &&
            (weighs(linking, index, link.node, second_m / REACH_MARGIN) ||
             weighs(linking, index, first.node, second_m / REACH_MARGIN)) &&
            could_serve(linking, first.node, link.node, second_m) &&
            draft_in_view(linking->draft, nodes[first.node].at, nodes[link.node].at)) {
            return true;
        }
    }
    return false;
}

static void list_candidates(const Linking *linking, uint32_t index, LinkScratch *scratch)
{
    const DraftNode *nodes = linking->draft->nodes.items;
    Vec3 at = nodes[index].at;
    IdArray *near = &scratch->near;
    scratch->targets.count = scratch->candidates.count = 0;
    for (uint32_t tier = 0; tier < LINK_TIERS; tier++) {
        spatial_hash_find(linking->places[tier], at, linking->reaches[index].radius_m[tier] + 0.01F, near);
        for (const uint32_t *other = near->items; other < END_OF(*near); other++) {
            float length_m = vec3_distance(at, nodes[*other].at);
            if (link_tier(&nodes[*other]) == tier && *other != index && weighs(linking, index, *other, length_m) &&
                could_serve(linking, index, *other, length_m)) {
                ARRAY_PUSH(&scratch->candidates, *other);
                ARRAY_PUSH(&scratch->targets, nodes[*other].at);
            }
        }
    }
}

// Of the candidates that are in view.
static Bounds find_in_view(const Linking *linking, Vec3 at, LinkScratch *scratch)
{
    const Vec3 *targets = scratch->targets.items;
    ARRAY_RESERVE(&scratch->blocked, scratch->targets.count);
    rays_blocked_many(linking->draft->level->rays, at, targets, scratch->targets.count, STOPS_WITH_DOORS_SHUT,
                      scratch->blocked.items);
    Bounds in_view = {at, at};
    for (uint32_t i = 0; i < scratch->targets.count; i++) {
        if (!scratch->blocked.items[i]) {
            heap_push(&scratch->in_view, scratch->candidates.items[i], vec3_distance(at, targets[i]));
            in_view = bounds_including(in_view, targets[i]);
        }
    }
    return in_view;
}

// A change outside of all that a node saw may yet have brought another into view.
static bool sees_more(const Linking *linking, uint32_t index, LinkScratch *scratch)
{
    const Draft *draft = linking->draft;
    Vec3 at = draft->nodes.items[index].at;
    if (!reuse_has_change_within(draft->reuse,
                                 bounds_grown((Bounds){at, at}, linking->reaches[index].radius_m[LINK_TIERS - 1]))) {
        return false;
    }
    list_candidates(linking, index, scratch);
    bool sees = false;
    for (const Vec3 *target = scratch->targets.items; target < END_OF(scratch->targets) && !sees; target++) {
        sees = reuse_has_change_along(draft->reuse, at, *target) && draft_in_view(draft, at, *target);
    }
    return sees;
}

static bool recall_links(const Linking *linking, uint32_t index, JobNote *note)
{
    const DraftNode *nodes = linking->draft->nodes.items;
    IdArray ends;
    RECALL_ARRAY(&note->result, &ends);
    bool are_there = true;
    for (uint32_t *end = ends.items; end < END_OF(ends) && (are_there = renumber(linking->renumbering, end)); end++) {
        ARRAY_PUSH(&linking->wanted[index], (Neighbour){*end, vec3_distance(nodes[index].at, nodes[*end].at)});
    }
    ARRAY_FREE(&ends);
    return are_there;
}

static void weigh_links(const Linking *linking, uint32_t index, LinkScratch *scratch, JobNote *note)
{
    list_candidates(linking, index, scratch);
    note->reach = find_in_view(linking, linking->draft->nodes.items[index].at, scratch);
    for (linking->wanted[index].count = 0; scratch->in_view.count > 0;) {
        HeapItem nearest = heap_pop(&scratch->in_view);
        Neighbour link = {nearest.id, nearest.cost};
        if (!two_hops_serve(linking, index, link)) {
            ARRAY_PUSH(&linking->wanted[index], link);
        }
    }
}

static uint64_t node_hash(const Linking *linking, uint32_t index)
{
    const DraftNode *node = &linking->draft->nodes.items[index];
    const Reach *reach = &linking->reaches[index];
    const float traits[] = {reach->outward.x,   reach->outward.y,  reach->outward.z,
                            reach->head_on_cos, (float)node->tier, draft_slack(linking->draft)};
    return hash_more(place_hash(node->at), traits, sizeof traits);
}

static void choose_links(void *context, uint32_t item, uint32_t worker)
{
    Linking *linking = context;
    Reuse *reuse = linking->draft->reuse;
    uint32_t index = linking->first_node + item;
    LinkScratch *scratch = &linking->scratch[worker];
    const Reach *reach = &linking->reaches[index];
    uint64_t key = hash_more(node_hash(linking, index), reach->radius_m, sizeof reach->radius_m);
    JobNote note;
    if (!reuse_recall(reuse, key, &note) || sees_more(linking, index, scratch) ||
        !recall_links(linking, index, &note)) {
        weigh_links(linking, index, scratch, &note);
    }
    IdArray *ends = &linking->ends[index];
    ARRAY_RESERVE(ends, linking->wanted[index].count);
    for (const Neighbour *link = linking->wanted[index].items; link < END_OF(linking->wanted[index]); link++) {
        ARRAY_PUSH(ends, link->node);
    }
    reuse_keep(reuse, index, key, note.reach, &(Baked)BYTES_OF(*ends), 1);
}

static void choose_all_links(Linking *linking)
{
    const Draft *draft = linking->draft;
    uint32_t node_count = draft->nodes.count;
    Marks marks = {0};
    for (uint32_t i = 0; i < node_count; i++) {
        ARRAY_PUSH(&marks, (Mark){node_hash(linking, i), {draft->nodes.items[i].at, draft->nodes.items[i].at}});
    }
    linking->renumbering = reuse_compare(draft->reuse, &marks);
    linking->ends = NEW_ARRAY(IdArray, node_count);
    reuse_begin_jobs(draft->reuse, node_count);
    for (; linking->first_node < node_count; linking->first_node += NODES_BETWEEN_REPORTS) {
        bake_report(draft->context, "links",
                    lerp_f(LINKS_START, LABELS_START, (float)linking->first_node / (float)node_count));
        workers_run(draft->context->workers, min_u32(NODES_BETWEEN_REPORTS, node_count - linking->first_node),
                    choose_links, linking);
    }
    reuse_end_jobs(draft->reuse);
    for (uint32_t i = 0; i < node_count; i++) {
        ARRAY_FREE(&linking->ends[i]);
    }
    free(linking->ends);
}

static bool wants(const Neighbours *wanted, Neighbour link)
{
    uint32_t low = 0;
    for (uint32_t high = wanted->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        Neighbour other = wanted->items[middle];
        if (other.length_m < link.length_m || (other.length_m == link.length_m && other.node < link.node)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < wanted->count && wanted->items[low].node == link.node;
}

// Of two paths that are nearly equal, the one with fewer corners is cheaper to tighten, and one that bends at an
// anchor is dearest of all.
static float toll_m(const Draft *draft, uint32_t node)
{
    return draft_is_anchor(draft, node) ? ANCHOR_TOLL_M : CORNER_TOLL_M;
}

// A link stays unless an end that weighed it found it needless. It is kept at one of its ends.
static void settle_links_of(const Linking *linking, uint32_t index, KeyArray *pairs)
{
    for (const Neighbour *link = linking->wanted[index].items; link < END_OF(linking->wanted[index]); link++) {
        if (!weighs(linking, link->node, index, link->length_m) ||
            (index < link->node && wants(&linking->wanted[link->node], (Neighbour){index, link->length_m}))) {
            ARRAY_PUSH(pairs, (uint64_t)index << 32 | link->node);
        }
    }
}

static void store_links(Draft *draft, const KeyArray *pairs)
{
    uint32_t *ends = draft->first_link = NEW_ARRAY(uint32_t, draft->nodes.count + 1);
    for (const uint64_t *pair = pairs->items; pair < END_OF(*pairs); pair++) {
        ends[*pair >> 32]++;
        ends[(uint32_t)*pair]++;
    }
    for (uint32_t node = 0; node < draft->nodes.count; node++) {
        ends[node + 1] += ends[node];
    }
    ARRAY_RESERVE(&draft->links, 2 * pairs->count + 1);
    draft->links.count = 2 * pairs->count;
    // Each node's links fill backwards from their end, which leaves `first_link` at their start.
    for (const uint64_t *pair = pairs->items; pair < END_OF(*pairs); pair++) {
        uint32_t a = (uint32_t)(*pair >> 32);
        uint32_t b = (uint32_t)*pair;
        float length_m =
            vec3_distance(draft->nodes.items[a].at, draft->nodes.items[b].at) + toll_m(draft, a) + toll_m(draft, b);
        uint32_t steps = (uint32_t)(length_m * DRAFT_STEPS_PER_M + 0.5F);
        draft->links.items[--ends[a]] = (DraftLink){b, steps};
        draft->links.items[--ends[b]] = (DraftLink){a, steps};
    }
}

void draft_link_nodes(Draft *draft)
{
    uint32_t node_count = draft->nodes.count;
    Linking linking = {draft, .reaches = NEW_ARRAY(Reach, node_count), .wanted = NEW_ARRAY(Neighbours, node_count)};
    for (uint32_t tier = 0; tier < LINK_TIERS; tier++) {
        linking.places[tier] = spatial_hash_create(3 * anchor_spacing_m(tier));
        for (uint32_t i = 0; i < node_count; i++) {
            if (link_tier(&draft->nodes.items[i]) >= tier) {
                spatial_hash_add(linking.places[tier], i, draft->nodes.items[i].at);
            }
        }
        spatial_hash_freeze(linking.places[tier]);
    }
    workers_run(draft->context->workers, node_count, measure_reach, &linking);
    choose_all_links(&linking);

    KeyArray pairs = {0};
    for (uint32_t i = 0; i < node_count; i++) {
        settle_links_of(&linking, i, &pairs);
    }
    store_links(draft, &pairs);
    ARRAY_FREE(&pairs);
    for (uint32_t i = 0; i < node_count; i++) {
        ARRAY_FREE(&linking.wanted[i]);
    }
    for (size_t worker = 0; worker < WORKERS_MAX; worker++) {
        ARRAY_FREE(&linking.scratch[worker].near);
        ARRAY_FREE(&linking.scratch[worker].candidates);
        ARRAY_FREE(&linking.scratch[worker].targets);
        ARRAY_FREE(&linking.scratch[worker].blocked);
        ARRAY_FREE(&linking.scratch[worker].in_view);
    }
    free(linking.wanted);
    free(linking.reaches);
    for (uint32_t tier = 0; tier < LINK_TIERS; tier++) {
        spatial_hash_destroy(linking.places[tier]);
    }
}
