// Pruned landmark labelling (Akiba, Iwata and Yoshida, 2013). Hubs are chosen in rounds, each from a fresh sample of
// the paths that are still uncovered (after Delling, Goldberg, Pajor and Werneck, 2014).
#include "base/random.h"
#include "level/acoustics/bake/ranking.h"

enum {
    FIRST_ROUND_HUBS = 8,
    SAMPLE_TREE_NODES_PER_NODE = 6,
    SAMPLE_TREES_PER_HUB = 4,
    SAMPLE_BATCH = 4,
    // Hubs of one batch are searched side by side and cannot prune for each other, so early batches are small.
    HUBS_BEFORE_FOR_EACH_IN_BATCH = 32,
    LARGEST_BATCH = 64,
};

typedef struct HubSearch {
    Draft *draft;
    HubCover cover;
    IdArray ranked;  // the nodes, most travelled first
    IdArray anchors; // shuffled
    uint32_t next_anchor;

    // The batch in hand.
    const uint32_t *roots;
    Tree *trees;
    TreeGrower growers[WORKERS_MAX];
} HubSearch;

static void grow_sample(void *context, uint32_t item, uint32_t worker)
{
    HubSearch *search = context;
    tree_grow(&search->growers[worker], &search->cover, search->roots[item], &search->trees[item]);
}

static void grow_hub(void *context, uint32_t item, uint32_t worker)
{
    HubSearch *search = context;
    grow_sample(context, item, worker);
    search->draft->trees[search->roots[item]] =
        tree_to_anchors(&search->trees[item], search->draft, &search->growers[worker].places);
}

static void grow_trees(HubSearch *search, WorkerJob *grow, const uint32_t *roots, uint32_t count, Tree *trees)
{
    search->roots = roots;
    search->trees = trees;
    workers_run(search->draft->context->workers, count, grow, search);
}

static void enter_hubs_from(HubSearch *search, uint32_t first)
{
    Tree trees[LARGEST_BATCH] = {0};
    for (uint32_t count; first < search->ranked.count; first += count) {
        count =
            min_u32(2 + first / HUBS_BEFORE_FOR_EACH_IN_BATCH, min_u32(LARGEST_BATCH, search->ranked.count - first));
        const uint32_t *roots = &search->ranked.items[first];
        grow_trees(search, grow_hub, roots, count, trees);
        for (uint32_t i = 0; i < count; i++) {
            search->cover.is_ranked[roots[i]] = true;
            if (search->draft->trees[roots[i]].count > 0) {
                tree_enter_as_hub(&trees[i], &search->cover);
            }
        }
    }
    for (size_t i = 0; i < LARGEST_BATCH; i++) {
        ARRAY_FREE(&trees[i]);
    }
}

static void rank_more(HubSearch *search, uint32_t most)
{
    const IdArray *anchors = &search->anchors;
    uint32_t most_trees = min_u32(anchors->count, SAMPLE_BATCH + SAMPLE_TREES_PER_HUB * most);
    Tree *sample = NEW_ARRAY(Tree, most_trees);
    uint32_t tree_count = 0;
    uint64_t wanted = (uint64_t)SAMPLE_TREE_NODES_PER_NODE * search->draft->nodes.count;
    for (uint64_t tree_node_count = 0; tree_count < most_trees && tree_node_count < wanted;) {
        uint32_t first = search->next_anchor;
        uint32_t count =
            min_u32(SAMPLE_BATCH + tree_count / 8, min_u32(anchors->count - first, most_trees - tree_count));
        grow_trees(search, grow_sample, &anchors->items[first], count, &sample[tree_count]);
        search->next_anchor = (first + count) % anchors->count;
        for (; count > 0; count--) {
            tree_node_count += sample[tree_count++].count;
        }
    }
    ranking_choose(search->draft, sample, tree_count, most, &search->ranked);
    for (uint32_t i = 0; i < tree_count; i++) {
        ARRAY_FREE(&sample[i]);
    }
    free(sample);
}

static void shuffle_anchors(HubSearch *search)
{
    Random random = random_stream(0, 0);
    IdArray *anchors = &search->anchors;
    for (uint32_t node = 0; node < search->draft->nodes.count; node++) {
        if (draft_is_anchor(search->draft, node)) {
            ARRAY_PUSH(anchors, node);
            uint32_t other = random_below(&random, anchors->count);
            anchors->items[anchors->count - 1] = anchors->items[other];
            anchors->items[other] = node;
        }
    }
}

// Once every anchor is a hub, every way between two is covered, and the other corners have nothing to add.
static void rank_the_other_anchors(HubSearch *search)
{
    for (uint32_t node = 0; node < search->draft->nodes.count; node++) {
        if (!search->cover.is_ranked[node] && draft_is_anchor(search->draft, node)) {
            ARRAY_PUSH(&search->ranked, node);
        }
    }
}

static void find_in_rounds(HubSearch *search)
{
    for (bool worth_ranking = true; worth_ranking;) {
        uint32_t first = search->ranked.count;
        uint32_t most = FIRST_ROUND_HUBS + first / 2;
        rank_more(search, most);
        enter_hubs_from(search, first);
        worth_ranking = search->ranked.count - first > most / 4;
        bake_report(search->draft->context, "labels",
                    lerp_f(LABELS_START, 0.98F, sqrtf((float)first / (float)search->draft->nodes.count)));
    }
    uint32_t first = search->ranked.count;
    rank_the_other_anchors(search);
    enter_hubs_from(search, first);
}

void draft_find_hubs(Draft *draft)
{
    uint32_t node_count = draft->nodes.count;
    uint32_t worker_count = workers_count(draft->context->workers);
    draft->trees = NEW_ARRAY(Tree, node_count);
    HubSearch search = {draft, .cover = {draft, NEW_ARRAY(IdArray, node_count), NEW_ARRAY(bool, node_count), 0}};
    for (uint32_t worker = 0; worker < worker_count; worker++) {
        search.growers[worker] = tree_grower_create(draft);
    }
    shuffle_anchors(&search);
    find_in_rounds(&search);

    for (uint32_t worker = 0; worker < worker_count; worker++) {
        tree_grower_free(&search.growers[worker]);
    }
    for (uint32_t node = 0; node < node_count; node++) {
        ARRAY_FREE(&search.cover.entries[node]);
    }
    free(search.cover.entries);
    free(search.cover.is_ranked);
    ARRAY_FREE(&search.ranked);
    ARRAY_FREE(&search.anchors);
}
