#include "level/acoustics/bake/wavefront.h"

#include "level/acoustics/propagation.h"

// The graph's paths are a little longer than the tightened ones.
_Static_assert(UNREACHED / (int)DRAFT_STEPS_PER_M > (int)PROPAGATION_MAX_ROUTE_M,
               "a search must span the longest route");

enum {
    SCAN_STRIDE = 8,
    LATEST_ENTRIES = 32,
};

Wavefront *wavefront_create(const HubCover *cover, uint32_t rank_count)
{
    uint32_t count = cover->draft->nodes.count;
    Wavefront *wavefront = NEW(Wavefront);
    wavefront->cover = cover;
    wavefront->root_to_hub = unreached_array(rank_count);
    wavefront->steps = unreached_array(count);
    wavefront->parents = NEW_ARRAY(uint32_t, count);
    wavefront->standings = NEW_ARRAY(uint8_t, count);
    return wavefront;
}

void wavefront_destroy(Wavefront *wavefront)
{
    free(wavefront->root_to_hub);
    free(wavefront->steps);
    free(wavefront->parents);
    free(wavefront->standings);
    ARRAY_FREE(&wavefront->touched);
    ARRAY_FREE(&wavefront->settled);
    for (size_t band = 0; band < WAVEFRONT_BANDS; band++) {
        ARRAY_FREE(&wavefront->calendar[band]);
    }
    ARRAY_FREE(&wavefront->band);
    ARRAY_FREE(&wavefront->improved);
    free(wavefront);
}

// ---- The cover ----

// Whether any of these entries of a node gives a way as good. This is where a bake spends most time.
static inline bool entries_cover(const Wavefront *wavefront, uint32_t steps, const uint32_t *entries, uint32_t count)
{
    const HubCover *cover = wavefront->cover;
    const uint16_t *root_to_hub = wavefront->root_to_hub;
    uint32_t bits = cover->coarse_bits;
    uint32_t good_enough = hub_cover_good_enough(cover, steps);
    uint32_t mask = (1U << bits) - 1;
    uint32_t least = UINT32_MAX;
    for (; count >= SCAN_STRIDE && least > good_enough; count -= SCAN_STRIDE) {
        for (const uint32_t *entry = entries + count - SCAN_STRIDE; entry < entries + count; entry++) {
            least = min_u32(least, root_to_hub[*entry >> bits] + (*entry & mask));
        }
    }
    for (uint32_t i = 0; least > good_enough && i < count; i++) {
        least = min_u32(least, root_to_hub[entries[i] >> bits] + (entries[i] & mask));
    }
    return least <= good_enough;
}

bool wavefront_is_covered(const Wavefront *wavefront, uint32_t node, uint32_t steps)
{
    const IdArray *entries = &wavefront->cover->entries[node];
    return hub_cover_is_closed(wavefront->cover, node) ||
           entries_cover(wavefront, steps, entries->items, entries->count);
}

// The latest hubs are the nearest ones, and the likeliest to cover a node. These are the others.
static uint32_t older_count(const IdArray *entries)
{
    return entries->count - min_u32(entries->count, LATEST_ENTRIES);
}

// A node's entries and links are nearly always cache misses, so each pass over the band fetches what the next reads.
static void drop_covered(Wavefront *wavefront, KeyArray *band)
{
    const HubCover *cover = wavefront->cover;
    const Draft *draft = cover->draft;
    uint64_t *kept = band->items;
    for (const uint64_t *node = band->items, *end = END_OF(*band); node < end; node++) {
        const IdArray *entries = &cover->entries[*node];
        uint32_t older = older_count(entries);
        if (!entries_cover(wavefront, wavefront->steps[*node], &entries->items[older], entries->count - older)) {
            prefetch(entries->items, older * sizeof *entries->items);
            *kept++ = *node;
        }
    }
    const uint64_t *end = kept;
    kept = band->items;
    for (const uint64_t *node = band->items; node < end; node++) {
        const IdArray *entries = &cover->entries[*node];
        if (!entries_cover(wavefront, wavefront->steps[*node], entries->items, older_count(entries))) {
            const uint32_t *first_link = &draft->first_link[*node];
            prefetch(&draft->links.items[*first_link], (first_link[1] - *first_link) * sizeof(DraftLink));
            *kept++ = *node;
        }
    }
    band->count = (uint32_t)(kept - band->items);
}

static void know_root(Wavefront *wavefront, uint32_t root, bool knows)
{
    const IdArray *entries = &wavefront->cover->entries[root];
    uint32_t bits = wavefront->cover->coarse_bits;
    for (const uint32_t *entry = entries->items; entry < END_OF(*entries); entry++) {
        wavefront->root_to_hub[*entry >> bits] = knows ? (uint16_t)(*entry & ((1U << bits) - 1)) : UNREACHED;
    }
}

// ---- The search ----

void wavefront_begin(Wavefront *wavefront, uint32_t root)
{
    wavefront->touched.count = wavefront->settled.count = 0;
    wavefront->first_band = WAVEFRONT_BANDS;
    know_root(wavefront, root, true);
}

void wavefront_end(Wavefront *wavefront, uint32_t root)
{
    for (const uint32_t *node = wavefront->touched.items; node < END_OF(wavefront->touched); node++) {
        wavefront->steps[*node] = UNREACHED;
        wavefront->standings[*node] = NODE_WAITING;
    }
    know_root(wavefront, root, false);
}

void wavefront_keep(Wavefront *wavefront, TreeNode reached)
{
    wavefront->steps[reached.node] = (uint16_t)reached.steps;
    wavefront->parents[reached.node] = reached.parent;
    wavefront->standings[reached.node] = NODE_KEPT;
    ARRAY_PUSH(&wavefront->touched, reached.node);
}

void wavefront_queue(Wavefront *wavefront, uint32_t node)
{
    uint32_t band = wavefront->steps[node] / SHORTEST_LINK_STEPS;
    wavefront->standings[node] = NODE_QUEUED;
    ARRAY_PUSH(&wavefront->calendar[band], node);
    wavefront->first_band = min_u32(wavefront->first_band, band);
    wavefront->queued_count++;
}

// `steps` is no more than the node has.
static inline void offer(Wavefront *wavefront, uint32_t node, uint32_t parent, uint32_t steps, bool queues)
{
    uint32_t had = wavefront->steps[node];
    if (steps == had) {
        wavefront->parents[node] = min_u32(wavefront->parents[node], parent);
        return;
    }
    wavefront->steps[node] = (uint16_t)steps;
    wavefront->parents[node] = parent;
    if (had == UNREACHED) {
        ARRAY_PUSH(&wavefront->touched, node);
    }
    NodeStanding standing = wavefront->standings[node];
    if (standing == NODE_QUEUED ? steps / SHORTEST_LINK_STEPS != had / SHORTEST_LINK_STEPS
                                : queues || standing == NODE_KEPT) {
        wavefront_queue(wavefront, node);
    }
}

void wavefront_follow_links(Wavefront *wavefront, uint32_t node, bool queues)
{
    const Draft *draft = wavefront->cover->draft;
    const DraftLink *links = &draft->links.items[draft->first_link[node]];
    uint32_t link_count = draft->first_link[node + 1] - draft->first_link[node];
    uint32_t steps = wavefront->steps[node];
    ARRAY_RESERVE(&wavefront->improved, link_count + 1);
    // No branch depends on a link, since none could be predicted.
    uint32_t *end = wavefront->improved.items;
    for (uint32_t i = 0; i < link_count; i++) {
        *end = i;
        end += steps + links[i].steps <= wavefront->steps[links[i].node];
    }
    for (const uint32_t *i = wavefront->improved.items; i < end; i++) {
        offer(wavefront, links[*i].node, node, steps + links[*i].steps, queues);
    }
}

void wavefront_reattach(Wavefront *wavefront, uint32_t node)
{
    const Draft *draft = wavefront->cover->draft;
    for (uint32_t i = draft->first_link[node]; i < draft->first_link[node + 1]; i++) {
        DraftLink link = draft->links.items[i];
        uint32_t steps = wavefront->steps[link.node] + link.steps;
        if (wavefront->standings[link.node] == NODE_KEPT && steps <= wavefront->steps[node]) {
            offer(wavefront, node, link.node, steps, false);
        }
    }
    if (wavefront->steps[node] != UNREACHED && wavefront->standings[node] == NODE_WAITING) {
        wavefront_queue(wavefront, node);
    }
}

static void settle_band(Wavefront *wavefront, uint32_t index)
{
    const HubCover *cover = wavefront->cover;
    const IdArray *due = &wavefront->calendar[index];
    KeyArray *band = &wavefront->band;
    ARRAY_RESERVE(band, due->count);
    band->count = 0;
    for (const uint32_t *node = due->items; node < END_OF(*due); node++) {
        if (wavefront->steps[*node] / SHORTEST_LINK_STEPS == index && !hub_cover_is_closed(cover, *node)) {
            const IdArray *entries = &cover->entries[*node];
            prefetch(&entries->items[older_count(entries)], LATEST_ENTRIES * sizeof *entries->items);
            band->items[band->count++] = *node;
        }
    }
    drop_covered(wavefront, band);
    sort_keys(band);
    for (const uint64_t *node = band->items; node < END_OF(*band); node++) {
        ARRAY_PUSH(&wavefront->settled, (TreeNode){*node, wavefront->parents[*node], wavefront->steps[*node]});
        wavefront_follow_links(wavefront, (uint32_t)*node, true);
    }
}

void wavefront_run(Wavefront *wavefront, uint32_t most_settled)
{
    for (uint32_t band = wavefront->first_band; wavefront->queued_count > 0; band++) {
        IdArray *due = &wavefront->calendar[band];
        if (due->count > 0) {
            wavefront->queued_count -= due->count;
            if (wavefront->settled.count < most_settled) {
                settle_band(wavefront, band);
            }
            due->count = 0;
        }
    }
}
