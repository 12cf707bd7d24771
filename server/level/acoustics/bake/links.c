// Links the nodes that see each other, leaving out links that no shortest path needs.
#include "base/bins.h"
#include "base/random.h"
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

// The nodes of a square have their reaches measured together.
#define SQUARE_M 16.0F

// Of each tier: for a corner, and for an anchor, where a way that sets out wrongly is not put right later.
static const uint32_t NODES_IN_REACH[2][LINK_TIERS] = {{100, 250, 300}, {400, 500, 300}};

typedef struct Neighbour {
    uint32_t node;
    float length_m;
} Neighbour;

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
    ARRAY(Neighbour) wanted; // in order of length
    KeyArray sorted;
    ARRAY(Reach) reaches;
} LinkScratch;

typedef struct Linking {
    Draft *draft;
    float slack;                     // by which two hops may be longer than a link, as a share
    SpatialHash *places[LINK_TIERS]; // of the nodes of each tier
    Bins squares;
    Reach *reaches;
    JobResult *const *wanted; // by each node: its ends, in order
    LinkScratch scratch[WORKERS_MAX];
} Linking;

// An anchor's finest tier is left out, since no way passes one that another would not serve.
static uint32_t link_tier(const DraftNode *node)
{
    return min_u32(node->edge == NO_EDGE && node->tier > 0 ? node->tier - 1 : node->tier, LINK_TIERS - 1);
}

// Dense places get short links and sparse ones long links, so the work for each node is bounded. The radius goes in
// steps, so that an edit changes few.
static float reach_among_m(const Linking *linking, uint32_t tier, Vec3 at, float radius_m, uint32_t wanted,
                           IdArray *near)
{
    while (radius_m < LONGEST_LINK_M) {
        near->count = 0;
        for (uint32_t higher = tier; higher < LINK_TIERS; higher++) {
            spatial_hash_find_more(linking->places[higher], at, radius_m, near);
        }
        if (3 * near->count >= 2 * wanted) {
            break;
        }
        radius_m = min_f(radius_m * (4 * near->count < wanted ? 1.5625F : 1.25F), LONGEST_LINK_M);
    }
    return radius_m;
}

static Reach measure_reach(const Linking *linking, uint32_t index, IdArray *near)
{
    const DraftNode *node = &linking->draft->nodes.items[index];
    Reach reach = {.head_on_cos = 2};
    for (uint32_t tier = 0; tier < LINK_TIERS; tier++) {
        reach.radius_m[tier] = reach_among_m(linking, tier, node->at, tier ? reach.radius_m[tier - 1] : 4,
                                             NODES_IN_REACH[node->edge == NO_EDGE][tier], near);
    }
    if (node->edge != NO_EDGE) {
        const DiffractionEdge *edge = &linking->draft->edges.items[node->edge];
        reach.outward = vec3_scale(edge->inward, -1);
        reach.head_on_cos = cosf(max_f(0, atan2f(edge->half_sin, edge->half_cos) - FACING_MARGIN_RADIANS));
    }
    return reach;
}

static uint64_t square_key(void *context, const Job *job)
{
    const Linking *linking = context;
    IdList nodes = bins_items(&linking->squares, job->index);
    uint64_t key = 0;
    for (const uint32_t *node = nodes.items; node < END_OF(nodes); node++) {
        key = hash_chain(key, linking->draft->hashes[*node]);
    }
    return key;
}

static Bounds round_node(const Linking *linking, uint32_t index, const Reach *reach)
{
    Vec3 at = linking->draft->nodes.items[index].at;
    return bounds_grown((Bounds){at, at}, reach->radius_m[LINK_TIERS - 1]);
}

static void measure_square(void *context, const Job *job)
{
    Linking *linking = context;
    LinkScratch *scratch = &linking->scratch[job->worker];
    IdList nodes = bins_items(&linking->squares, job->index);
    scratch->reaches.count = 0;
    for (const uint32_t *node = nodes.items; node < END_OF(nodes); node++) {
        ARRAY_PUSH(&scratch->reaches, measure_reach(linking, *node, &scratch->near));
        *job->reach = bounds_joined(*job->reach, round_node(linking, *node, END_OF(scratch->reaches) - 1));
    }
    JOB_FINISH(job, BYTES_OF(scratch->reaches));
}

static void measure_reaches(Linking *linking)
{
    static const BakeStep STEP = {square_key, .run = measure_square};
    const Draft *draft = linking->draft;
    for (uint32_t node = 0; node < draft->nodes.count; node++) {
        bins_add(&linking->squares, job_square_key(draft->nodes.items[node].at, SQUARE_M), node);
    }
    bins_close(&linking->squares);
    JobResult *const *results = reuse_run(draft->reuse, &STEP, linking, linking->squares.keys.count);
    for (uint32_t square = 0; square < linking->squares.keys.count; square++) {
        IdList nodes = bins_items(&linking->squares, square);
        const Reach *reaches = job_part(results[square], 0);
        for (uint32_t i = 0; i < nodes.count; i++) {
            linking->reaches[nodes.items[i]] = reaches[i];
        }
    }
    bins_free(&linking->squares);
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

static bool two_hops_serve(const Linking *linking, uint32_t index, Neighbour link, const LinkScratch *scratch)
{
    const DraftNode *nodes = linking->draft->nodes.items;
    for (uint32_t i = 0; i < scratch->wanted.count; i++) {
        Neighbour first = scratch->wanted.items[i];
        float left_m = link.length_m * (1 + linking->slack) - first.length_m;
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
        spatial_hash_find(linking->places[tier], at, linking->reaches[index].radius_m[tier], near);
        ARRAY_RESERVE(&scratch->candidates, scratch->candidates.count + near->count);
        ARRAY_RESERVE(&scratch->targets, scratch->targets.count + near->count);
        for (const uint32_t *other = near->items; other < END_OF(*near); other++) {
            if (*other != index && could_serve(linking, index, *other, vec3_distance(at, nodes[*other].at))) {
                scratch->candidates.items[scratch->candidates.count++] = *other;
                scratch->targets.items[scratch->targets.count++] = nodes[*other].at;
            }
        }
    }
}

// Its rays add nothing to the job's reach, which is only what the node has in view.
static void choose_links(void *context, const Job *job)
{
    Linking *linking = context;
    LinkScratch *scratch = &linking->scratch[job->worker];
    Vec3 at = linking->draft->nodes.items[job->index].at;
    *job->reach = (Bounds){at, at};
    list_candidates(linking, job->index, scratch);
    ARRAY_RESERVE(&scratch->blocked, scratch->targets.count);
    rays_blocked_many(linking->draft->level->rays, at, scratch->targets.items, scratch->targets.count,
                      STOPS_WITH_DOORS_SHUT, scratch->blocked.items);
    for (uint32_t i = 0; i < scratch->targets.count; i++) {
        if (!scratch->blocked.items[i]) {
            heap_push(&scratch->in_view, scratch->candidates.items[i], vec3_distance(at, scratch->targets.items[i]));
            *job->reach = bounds_including(*job->reach, scratch->targets.items[i]);
        }
    }
    for (scratch->wanted.count = scratch->sorted.count = 0; scratch->in_view.count > 0;) {
        HeapItem nearest = heap_pop(&scratch->in_view);
        Neighbour link = {nearest.id, nearest.cost};
        if (!two_hops_serve(linking, job->index, link, scratch)) {
            ARRAY_PUSH(&scratch->wanted, link);
            ARRAY_PUSH(&scratch->sorted, link.node);
        }
    }
    sort_keys(&scratch->sorted);
    for (scratch->near.count = 0; scratch->near.count < scratch->sorted.count;) {
        ARRAY_PUSH(&scratch->near, (uint32_t)scratch->sorted.items[scratch->near.count]);
    }
    JOB_FINISH(job, BYTES_OF(scratch->near));
}

// A change outside of all that a node saw may yet have brought another into view.
static bool sees_more(const Linking *linking, uint32_t index, LinkScratch *scratch)
{
    const Draft *draft = linking->draft;
    Vec3 at = draft->nodes.items[index].at;
    if (!reuse_has_change_within(draft->reuse, round_node(linking, index, &linking->reaches[index]))) {
        return false;
    }
    list_candidates(linking, index, scratch);
    bool sees = false;
    for (const Vec3 *target = scratch->targets.items; target < END_OF(scratch->targets) && !sees; target++) {
        sees = reuse_has_change_along(draft->reuse, at, *target) && draft_in_view(draft, at, *target);
    }
    return sees;
}

static bool renew_links(void *context, const Job *job, JobResult *result)
{
    Linking *linking = context;
    LIST(uint32_t) ends;
    JOB_LIST(result, 0, &ends);
    bool are_there = true;
    for (uint32_t *end = ends.items; end < END_OF(ends); end++) {
        are_there &= renumber(linking->draft->renumbering, end);
    }
    return are_there && !sees_more(linking, job->index, &linking->scratch[job->worker]);
}

static uint64_t node_key(void *context, const Job *job)
{
    const Linking *linking = context;
    const Reach *reach = &linking->reaches[job->index];
    return hash_more(hash_more(linking->draft->hashes[job->index], reach->radius_m, sizeof reach->radius_m),
                     &linking->slack, sizeof linking->slack);
}

static IdList wanted_by(const Linking *linking, uint32_t node)
{
    IdList ends;
    JOB_LIST(linking->wanted[node], 0, &ends);
    return ends;
}

static bool wants(const Linking *linking, uint32_t node, uint32_t other)
{
    IdList ends = wanted_by(linking, node);
    const uint32_t *end = ends.items;
    for (uint32_t count = ends.count; count > 1; count -= count / 2) {
        end += end[count / 2] <= other ? count / 2 : 0;
    }
    return ends.count > 0 && *end == other;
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
    const DraftNode *nodes = linking->draft->nodes.items;
    IdList ends = wanted_by(linking, index);
    for (const uint32_t *end = ends.items; end < END_OF(ends); end++) {
        bool is_weighed = weighs(linking, *end, index, vec3_distance(nodes[index].at, nodes[*end].at));
        if (index < *end ? !is_weighed || wants(linking, *end, index) : !is_weighed && !wants(linking, *end, index)) {
            ARRAY_PUSH(pairs, (uint64_t)index << 32 | *end);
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
        uint32_t steps = max_u32((uint32_t)(length_m * DRAFT_STEPS_PER_M + 0.5F), SHORTEST_LINK_STEPS);
        draft->links.items[--ends[a]] = (DraftLink){b, steps};
        draft->links.items[--ends[b]] = (DraftLink){a, steps};
    }
}

static void linking_free(Linking *linking)
{
    for (LinkScratch *scratch = linking->scratch; scratch < linking->scratch + WORKERS_MAX; scratch++) {
        ARRAY_FREE(&scratch->near);
        ARRAY_FREE(&scratch->candidates);
        ARRAY_FREE(&scratch->targets);
        ARRAY_FREE(&scratch->blocked);
        ARRAY_FREE(&scratch->in_view);
        ARRAY_FREE(&scratch->wanted);
        ARRAY_FREE(&scratch->sorted);
        ARRAY_FREE(&scratch->reaches);
    }
    free(linking->reaches);
    for (uint32_t tier = 0; tier < LINK_TIERS; tier++) {
        spatial_hash_destroy(linking->places[tier]);
    }
}

void draft_link_nodes(Draft *draft)
{
    static const BakeStep STEP = {node_key, choose_links, renew_links, "links", LINKS_START, LABELS_START};
    uint32_t node_count = draft->nodes.count;
    Linking linking = {draft, clamp_f(draft_size(draft) / 2200000, 0.001F, 0.015F),
                       .reaches = NEW_ARRAY(Reach, node_count)};
    for (uint32_t tier = 0; tier < LINK_TIERS; tier++) {
        linking.places[tier] = spatial_hash_create(3 * anchor_spacing_m(tier));
        for (uint32_t i = 0; i < node_count; i++) {
            if (link_tier(&draft->nodes.items[i]) == tier) {
                spatial_hash_add(linking.places[tier], i, draft->nodes.items[i].at);
            }
        }
        spatial_hash_freeze(linking.places[tier]);
    }
    measure_reaches(&linking);
    linking.wanted = reuse_run(draft->reuse, &STEP, &linking, node_count);

    KeyArray pairs = {0};
    for (uint32_t i = 0; i < node_count; i++) {
        settle_links_of(&linking, i, &pairs);
    }
    store_links(draft, &pairs);
    ARRAY_FREE(&pairs);
    linking_free(&linking);
}
