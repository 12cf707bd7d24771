// Many corners lie on no way between two anchors, or only beside another that does nearly as well. They would make the
// labels dearer and no better, so they lose their links. Searches from a sample of anchors find the rest: a corner
// costs a toll until a search has found it worth that.
#include "base/random.h"
#include "level/acoustics/bake/wavefront.h"

#include <string.h>

#define TOLL_M 0.5F

enum {
    FEWEST_NODES = 4000,      // a smaller level can afford to keep them all
    LARGEST_SEARCH = 1 << 16, // in nodes; each further round's are a quarter of that
    SMALLEST_SEARCH = 1 << 6,
    SEARCHES_OVER_AN_ANCHOR = 64, // in each round, if all nodes were anchors
    BATCH = 4,
};

typedef struct SieveSearch {
    uint32_t root;
    Wavefront *wavefront;
    ARRAY(bool) is_used; // of each node in the tree
} SieveSearch;

typedef struct Sieve {
    const Draft *draft;
    uint8_t *toll_steps; // 0 for an anchor, and for a corner that is kept
    uint32_t search_size, search_count;
    SieveSearch searches[BATCH];
} Sieve;

static void run_search(void *context, uint32_t item, uint32_t worker)
{
    (void)worker;
    Sieve *sieve = context;
    SieveSearch *search = &sieve->searches[item];
    Wavefront *wavefront = search->wavefront;
    const Tree *tree = &wavefront->tree;
    for (wavefront_start(wavefront, search->root); tree->count < sieve->search_size && wavefront_advance(wavefront);) {
        for (const TreeNode *reached = wavefront->band.items; reached < END_OF(wavefront->band); reached++) {
            wavefront_expand(wavefront, reached, sieve->toll_steps[reached->node]);
        }
    }
    ARRAY_RESERVE(&search->is_used, tree->count);
    bool *is_used = memset(search->is_used.items, 0, tree->count * sizeof *is_used);
    for (uint32_t i = tree->count; i-- > 0;) {
        is_used[i] |= draft_is_anchor(sieve->draft, tree->items[i].node);
        is_used[tree->items[i].parent] |= is_used[i];
    }
}

static void run_batch(Sieve *sieve)
{
    workers_run(sieve->draft->context->workers, sieve->search_count, run_search, sieve);
    for (; sieve->search_count > 0; sieve->search_count--) {
        const SieveSearch *search = &sieve->searches[sieve->search_count - 1];
        for (uint32_t i = 0; i < search->wavefront->tree.count; i++) {
            sieve->toll_steps[search->wavefront->tree.items[i].node] *= !search->is_used.items[i];
        }
    }
}

// Each region gets one of the largest searches, so that its anchors stay joined.
static void run_rounds(Sieve *sieve)
{
    const Draft *draft = sieve->draft;
    Random random = random_stream(0, 0);
    bool *is_searched = NEW_ARRAY(bool, draft->nodes.count); // of each region
    for (sieve->search_size = LARGEST_SEARCH; sieve->search_size >= SMALLEST_SEARCH; sieve->search_size /= 4) {
        for (uint32_t node = 0; node < draft->nodes.count; node++) {
            if (draft_is_anchor(draft, node) && (!is_searched[draft->regions[node]] ||
                                                 random_below(&random, sieve->search_size) < SEARCHES_OVER_AN_ANCHOR)) {
                is_searched[draft->regions[node]] = true;
                sieve->searches[sieve->search_count++].root = node;
            }
            if (sieve->search_count == BATCH) {
                run_batch(sieve);
            }
        }
        run_batch(sieve);
    }
    free(is_searched);
}

static void drop_links(Draft *draft, const uint8_t *toll_steps)
{
    uint32_t kept = 0;
    for (uint32_t node = 0, link = 0; node < draft->nodes.count; node++) {
        uint32_t end = draft->first_link[node + 1];
        draft->first_link[node] = kept;
        for (; link < end; link++) {
            draft->links.items[kept] = draft->links.items[link];
            kept += toll_steps[node] == 0 && toll_steps[draft->links.items[link].node] == 0;
        }
    }
    draft->links.count = draft->first_link[draft->nodes.count] = kept;
}

void draft_drop_unused_corners(Draft *draft)
{
    if (draft->nodes.count < FEWEST_NODES) {
        return;
    }
    Sieve sieve = {draft, .toll_steps = NEW_ARRAY(uint8_t, draft->nodes.count)};
    for (uint32_t node = 0; node < draft->nodes.count; node++) {
        sieve.toll_steps[node] = draft_is_anchor(draft, node) ? 0 : (uint8_t)(TOLL_M * DRAFT_STEPS_PER_M);
    }
    for (SieveSearch *search = sieve.searches; search < sieve.searches + BATCH; search++) {
        search->wavefront = wavefront_create(draft);
    }
    run_rounds(&sieve);
    drop_links(draft, sieve.toll_steps);
    for (SieveSearch *search = sieve.searches; search < sieve.searches + BATCH; search++) {
        wavefront_destroy(search->wavefront);
        ARRAY_FREE(&search->is_used);
    }
    free(sieve.toll_steps);
}
