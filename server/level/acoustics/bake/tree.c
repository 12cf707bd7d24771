#include "level/acoustics/bake/tree.h"

#include <string.h>

// The slack is reckoned as if every path were this much longer.
#define SLACK_BASE_M 10.0F

enum {
    NO_WAY = UINT16_MAX,
    DRAFT_STEP_BITS = 16,
    MOST_COARSE_BITS = 14,
    SCAN_STRIDE = 8,
    LATEST_ENTRIES = 32,
};

// An entry's distance gets the bits that its rank leaves.
static uint32_t coarse_bits(const Draft *draft)
{
    return min_u32((uint32_t)__builtin_clz(draft->nodes.count), MOST_COARSE_BITS);
}

TreeGrower tree_grower_create(const Draft *draft)
{
    size_t size = draft->nodes.count * sizeof(uint16_t);
    return (TreeGrower){wavefront_create(draft), .root_to_hub = memset(memory_alloc(size, 1), 0xFF, size)};
}

void tree_grower_free(TreeGrower *grower)
{
    wavefront_destroy(grower->wavefront);
    free(grower->root_to_hub);
    ARRAY_FREE(&grower->places);
}

void tree_enter_as_hub(const Tree *tree, HubCover *cover)
{
    uint32_t bits = coarse_bits(cover->draft);
    uint32_t dropped = DRAFT_STEP_BITS - bits;
    for (const TreeNode *reached = tree->items; reached < END_OF(*tree); reached++) {
        uint32_t coarse = min_u32((reached->steps + (1U << dropped) / 2) >> dropped, (1U << bits) - 1);
        ARRAY_PUSH(&cover->entries[reached->node], cover->hub_count << bits | coarse);
    }
    cover->hub_count++;
}

typedef struct CoverTest {
    const uint16_t *root_to_hub;
    uint32_t bits;
    float slack, coarse_per_step;
} CoverTest;

// Whether any of these entries of the node gives a way as good. This is where a bake spends most time.
static inline bool is_covered(const CoverTest *test, const TreeNode *reached, const uint32_t *entries, uint32_t count)
{
    float steps = (float)reached->steps * (1 + test->slack) + test->slack * SLACK_BASE_M * DRAFT_STEPS_PER_M;
    uint32_t good_enough = (uint32_t)(steps * test->coarse_per_step);
    uint32_t bits = test->bits;
    uint32_t mask = (1U << bits) - 1;
    uint32_t least = UINT32_MAX;
    for (; count >= SCAN_STRIDE && least > good_enough; count -= SCAN_STRIDE) {
        for (const uint32_t *entry = entries + count - SCAN_STRIDE; entry < entries + count; entry++) {
            least = min_u32(least, test->root_to_hub[*entry >> bits] + (*entry & mask));
        }
    }
    for (uint32_t i = 0; least > good_enough && i < count; i++) {
        least = min_u32(least, test->root_to_hub[entries[i] >> bits] + (entries[i] & mask));
    }
    return least <= good_enough;
}

// The latest hubs are the nearest ones, and the likeliest to cover a node. These are the others.
static uint32_t older_count(const IdArray *entries)
{
    return entries->count - min_u32(entries->count, LATEST_ENTRIES);
}

// A node without entries has no array either.
static const uint32_t *entries_from(const IdArray *entries, uint32_t first)
{
    return entries->count > 0 ? &entries->items[first] : NULL;
}

// A node's entries and links are nearly always cache misses, so each pass over the band fetches what the next reads.
static void drop_covered(Tree *band, const HubCover *cover, const CoverTest *test)
{
    const Draft *draft = cover->draft;
    TreeNode *kept = band->items;
    for (const TreeNode *reached = band->items, *end = END_OF(*band); reached < end; reached++) {
        const IdArray *entries = &cover->entries[reached->node];
        if (!cover->is_ranked[reached->node] && entries->count < MAX_LABEL_ENTRIES / 2) {
            uint32_t older = older_count(entries);
            prefetch(entries_from(entries, older), (entries->count - older) * sizeof *entries->items);
            *kept++ = *reached;
        }
    }
    const TreeNode *end = kept;
    kept = band->items;
    for (const TreeNode *reached = band->items; reached < end; reached++) {
        const IdArray *entries = &cover->entries[reached->node];
        uint32_t older = older_count(entries);
        if (!is_covered(test, reached, entries_from(entries, older), entries->count - older)) {
            prefetch(entries->items, older * sizeof *entries->items);
            *kept++ = *reached;
        }
    }
    end = kept;
    kept = band->items;
    for (const TreeNode *reached = band->items; reached < end; reached++) {
        const IdArray *entries = &cover->entries[reached->node];
        if (!is_covered(test, reached, entries->items, older_count(entries))) {
            const uint32_t *first_link = &draft->first_link[reached->node];
            prefetch(&draft->links.items[*first_link], (first_link[1] - *first_link) * sizeof(DraftLink));
            *kept++ = *reached;
        }
    }
    band->count = (uint32_t)(kept - band->items);
}

static void search(TreeGrower *grower, const HubCover *cover, uint32_t root)
{
    Wavefront *wavefront = grower->wavefront;
    uint32_t bits = coarse_bits(cover->draft);
    CoverTest test = {grower->root_to_hub, bits, draft_slack(cover->draft),
                      1 / (float)(1U << (DRAFT_STEP_BITS - bits))};
    for (wavefront_start(wavefront, root); wavefront_advance(wavefront);) {
        if (wavefront->tree.count > 0) { // the first band is the root alone
            drop_covered(&wavefront->band, cover, &test);
        }
        for (const TreeNode *reached = wavefront->band.items; reached < END_OF(wavefront->band); reached++) {
            wavefront_expand(wavefront, reached, 0);
        }
    }
}

void tree_grow(TreeGrower *grower, const HubCover *cover, uint32_t root, Tree *tree)
{
    const IdArray *entries = &cover->entries[root];
    uint32_t bits = coarse_bits(cover->draft);
    for (const uint32_t *entry = entries->items; entry < END_OF(*entries); entry++) {
        grower->root_to_hub[*entry >> bits] = (uint16_t)(*entry & ((1U << bits) - 1));
    }
    search(grower, cover, root);
    for (const uint32_t *entry = entries->items; entry < END_OF(*entries); entry++) {
        grower->root_to_hub[*entry >> bits] = NO_WAY;
    }
    const Tree *grown = &grower->wavefront->tree;
    ARRAY_RESERVE(tree, grown->count);
    memcpy(tree->items, grown->items, grown->count * sizeof *tree->items);
    tree->count = grown->count;
}

Tree tree_to_anchors(const Tree *tree, const Draft *draft, IdArray *scratch)
{
    ARRAY_RESERVE(scratch, tree->count);
    uint32_t *places = memset(scratch->items, 0, tree->count * sizeof *places); // at first, whether each is kept
    uint32_t branch_count = 0;
    uint32_t kept_count = 1;
    for (uint32_t i = tree->count; i-- > 1;) {
        places[i] |= draft_is_anchor(draft, tree->items[i].node);
        places[tree->items[i].parent] |= places[i];
        branch_count += places[i] && tree->items[i].parent == 0;
        kept_count += places[i];
    }
    if (branch_count < 2 && !draft_is_anchor(draft, tree->items[0].node)) {
        return (Tree){0};
    }
    Tree kept = {NEW_ARRAY(TreeNode, kept_count), .capacity = kept_count};
    for (uint32_t i = 0; i < tree->count; i++) {
        if (i == 0 || places[i]) {
            places[i] = kept.count++;
            kept.items[places[i]] = tree->items[i];
            kept.items[places[i]].parent = places[tree->items[i].parent];
        }
    }
    return kept;
}
