// Pruned landmark labelling (Akiba, Iwata and Yoshida, 2013): each hub in its turn grows a tree over the nodes that
// those before it leave uncovered. After an edit the earlier trees are repaired, and only what then differs in them
// makes later ones suspect.
#include "base/bins.h"
#include "base/random.h"
#include "level/acoustics/bake/ranking.h"
#include "level/acoustics/bake/tree.h"

enum {
    // The parts of a node's result.
    NODE_STATE,
    NODE_TREE,
    TURNS_BETWEEN_REPORTS = 16,
};

typedef struct NodeState {
    uint64_t links_hash;
    uint64_t turn;
} NodeState;

typedef struct HubSearch {
    Draft *draft;
    HubCover cover;
    HubChanges changes;
    uint64_t settings; // each result's key
    NodeState *states;
    Tree *earlier; // of each node, where it had the same turn
    StepResults results;
    bool has_earlier;
    KeyArray gone; // the earlier hubs that have no tree here to repair: the turn above the number
    uint32_t next_gone;
    bool *is_as_before; // of each node's tree
    IdList roots;       // of the turn in hand
    TreeGrower *growers[WORKERS_MAX];
} HubSearch;

static NodeState *states_of(const Draft *draft, TreeGrower *const *growers)
{
    NodeState *states = NEW_ARRAY(NodeState, draft->nodes.count);
    uint32_t *turns = ranking_turns(draft, growers);
    for (uint32_t node = 0; node < draft->nodes.count; node++) {
        states[node].turn = turns[node];
        for (uint32_t link = draft->first_link[node]; link < draft->first_link[node + 1]; link++) {
            states[node].links_hash += draft->hashes[draft->links.items[link].node];
        }
    }
    free(turns);
    return states;
}

static void take_earlier(HubSearch *search)
{
    StepResults results = search->results;
    const Draft *draft = search->draft;
    search->has_earlier = results.earlier.count > 0 && results.earlier.items[0]->key == search->settings;
    bool *is_unchanged = NEW_ARRAY(bool, draft->nodes.count); // in its links
    for (uint32_t i = 0; search->has_earlier && i < results.earlier.count; i++) {
        const NodeState *state = job_part(results.earlier.items[i], NODE_STATE);
        Tree tree;
        JOB_LIST(results.earlier.items[i], NODE_TREE, &tree);
        uint32_t node = i;
        bool is_there = renumber(draft->renumbering, &node);
        if (is_there) {
            is_unchanged[node] = state->links_hash == search->states[node].links_hash;
        }
        if (is_there && state->turn == search->states[node].turn) {
            search->earlier[node] = tree;
        } else if (tree.count > 0) {
            ARRAY_PUSH(&search->gone, state->turn << 32 | i);
        }
    }
    for (uint32_t node = 0; node < draft->nodes.count; node++) {
        if (!is_unchanged[node]) {
            hub_changes_note_new_links(&search->changes, node);
        }
    }
    free(is_unchanged);
    sort_keys(&search->gone);
}

static void finish_node(HubSearch *search, uint32_t node, uint32_t worker, Tree tree)
{
    Job job = reuse_take_job(search->draft->reuse, node, worker);
    job.key = search->settings;
    const JobResult *result = JOB_FINISH(&job, {&search->states[node], sizeof(NodeState)}, BYTES_OF(tree));
    JOB_LIST(result, NODE_TREE, &search->draft->trees[node]);
}

static void grow_hub(void *context, uint32_t item, uint32_t worker)
{
    HubSearch *search = context;
    uint32_t root = search->roots.items[item];
    TreeGrower *grower = search->growers[worker];
    RepairedTree grown = search->earlier[root].count > 0 ? tree_repair(grower, root, search->earlier[root])
                                                         : (RepairedTree){.tree = tree_grow(grower, root, UINT32_MAX)};
    search->is_as_before[root] = grown.is_as_far;
    finish_node(search, root, worker, grown.tree);
}

static void take_turn(HubSearch *search, IdList roots)
{
    search->roots = roots;
    workers_run(search->draft->context->workers, roots.count, grow_hub, search);
    for (const uint32_t *root = roots.items; root < END_OF(roots); root++) {
        hub_cover_enter(&search->cover, search->draft->trees[*root]);
        if (search->has_earlier && !search->is_as_before[*root]) {
            hub_changes_note(&search->changes, search->earlier[*root], search->draft->trees[*root]);
        }
    }
}

static void note_gone_before(HubSearch *search, uint64_t turn)
{
    for (; search->next_gone < search->gone.count && search->gone.items[search->next_gone] >> 32 < turn;
         search->next_gone++) {
        Tree tree;
        JOB_LIST(search->results.earlier.items[(uint32_t)search->gone.items[search->next_gone]], NODE_TREE, &tree);
        hub_changes_note(&search->changes, tree, (Tree){0});
    }
}

static void take_turns(HubSearch *search)
{
    const Draft *draft = search->draft;
    Bins turns = {0};
    for (uint32_t node = 0; node < draft->nodes.count; node++) {
        if (search->states[node].turn == NO_TURN) {
            finish_node(search, node, 0, (Tree){0});
        } else {
            bins_add(&turns, search->states[node].turn, node);
        }
    }
    bins_close(&turns);
    for (uint32_t turn = 0; turn < turns.keys.count; turn++) {
        if (turn % TURNS_BETWEEN_REPORTS == 0) {
            bake_report(draft->context, "labels",
                        lerp_f(LABELS_START, LABELS_END, (float)turn / (float)turns.keys.count));
        }
        note_gone_before(search, turns.keys.items[turn]);
        take_turn(search, bins_items(&turns, turn));
    }
    bins_free(&turns);
}

void draft_find_hubs(Draft *draft)
{
    uint32_t node_count = draft->nodes.count;
    uint32_t worker_count = workers_count(draft->context->workers);
    draft->trees = NEW_ARRAY(Tree, node_count);
    HubSearch search = {draft, hub_cover_create(draft), .earlier = NEW_ARRAY(Tree, node_count),
                        .results = reuse_begin_step(draft->reuse, node_count),
                        .is_as_before = NEW_ARRAY(bool, node_count)};
    search.changes = hub_changes_create(&search.cover);
    search.settings = hash_more(search.cover.coarse_bits, &search.cover.slack, sizeof search.cover.slack);
    for (uint32_t worker = 0; worker < worker_count; worker++) {
        search.growers[worker] = tree_grower_create(&search.changes, search.results.earlier.count);
    }
    search.states = states_of(draft, search.growers);
    take_earlier(&search);
    take_turns(&search);

    for (uint32_t worker = 0; worker < worker_count; worker++) {
        tree_grower_destroy(search.growers[worker]);
    }
    hub_changes_free(&search.changes);
    hub_cover_free(&search.cover);
    ARRAY_FREE(&search.gone);
    free(search.states);
    free(search.earlier);
    free(search.is_as_before);
}
