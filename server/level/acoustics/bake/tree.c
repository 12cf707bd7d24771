#include "level/acoustics/bake/tree.h"

#include "level/acoustics/bake/wavefront.h"

enum {
    // Looking through so many nodes of other trees takes about as long as testing one of its own again.
    LOOKS_PER_TEST = 40
};

struct TreeGrower {
    const HubChanges *changes;
    Wavefront *wavefront;
    uint32_t root;

    // The hubs to which the root's own way has changed.
    uint16_t *by_changed_hub; // of each node: the least coarse distance by one of them
    IdArray near_changed_hubs;
    bool doubts_all; // in place of that

    IdArray dropped;
    TreeNodes kept, tree;
};

TreeGrower *tree_grower_create(const HubChanges *changes, uint32_t earlier_node_count)
{
    uint32_t node_count = changes->cover->draft->nodes.count;
    TreeGrower *grower = NEW(TreeGrower);
    *grower = (TreeGrower){changes, wavefront_create(changes->cover, node_count + earlier_node_count),
                           .by_changed_hub = unreached_array(node_count)};
    return grower;
}

void tree_grower_destroy(TreeGrower *grower)
{
    wavefront_destroy(grower->wavefront);
    free(grower->by_changed_hub);
    ARRAY_FREE(&grower->near_changed_hubs);
    ARRAY_FREE(&grower->dropped);
    ARRAY_FREE(&grower->kept);
    ARRAY_FREE(&grower->tree);
    free(grower);
}

// ---- What may have changed, at a glance ----

static uint32_t farthest_tested(const HubChanges *changes, TreeNode reached)
{
    return min_u32(reached.steps + changes->longest_links[reached.node], UNREACHED - 1);
}

static bool may_go_on(const TreeGrower *grower, TreeNode reached)
{
    const HubChanges *changes = grower->changes;
    return reached.steps >= changes->suspect_from[reached.node] ||
           farthest_tested(changes, reached) >= changes->losses.from[grower->root];
}

static bool may_be_covered(const TreeGrower *grower, TreeNode reached)
{
    const uint16_t *gained_from = grower->changes->gains.from;
    return reached.steps >= min_u32(gained_from[reached.node], gained_from[grower->root]);
}

// Gives the earlier tree its new numbers, without the nodes that have gone. A parent that has gone becomes the node
// itself. Returns whether that is all: most trees are far from every change.
static bool renumber_tree(TreeGrower *grower, Tree earlier, uint32_t *farthest_steps)
{
    Renumbering places = grower->changes->cover->draft->renumbering;
    bool is_done = earlier.count > 0;
    ARRAY_RESERVE(&grower->tree, earlier.count);
    grower->tree.count = 0;
    for (const TreeNode *was = earlier.items; was < END_OF(earlier); was++) {
        uint32_t node = was->node;
        uint32_t parent = was->parent;
        if (renumber(places, &node)) {
            TreeNode reached = {node, renumber(places, &parent) ? parent : node, was->steps};
            grower->tree.items[grower->tree.count++] = reached;
            is_done = is_done && !may_go_on(grower, reached) && !may_be_covered(grower, reached);
            *farthest_steps = max_u32(*farthest_steps, farthest_tested(grower->changes, reached));
        }
    }
    return is_done && grower->tree.count == earlier.count;
}

// ---- And hub by hub ----

static void look_through(TreeGrower *grower, Tree tree, bool is_earlier, uint32_t to_hub, uint32_t good_enough)
{
    const HubCover *cover = grower->changes->cover;
    uint32_t beyond = good_enough + 1 + hub_cover_coarse(cover, SHORTEST_LINK_STEPS); // the tree is in order of band
    for (const TreeNode *reached = tree.items; reached < END_OF(tree) && !grower->doubts_all; reached++) {
        uint32_t coarse = to_hub + hub_cover_coarse(cover, reached->steps);
        uint32_t node = reached->node;
        if (coarse > beyond) {
            return;
        }
        if (!is_earlier || renumber(cover->draft->renumbering, &node)) {
            grower->by_changed_hub[node] = (uint16_t)min_u32(grower->by_changed_hub[node], coarse);
            ARRAY_PUSH(&grower->near_changed_hubs, node);
            grower->doubts_all = grower->near_changed_hubs.count > LOOKS_PER_TEST * grower->tree.count;
        }
    }
}

// Any node of such a hub's tree may be covered by it where it was not, or the reverse. A hub that is new or gone is
// among the changes of those nodes too.
static void know_roots_changes(TreeGrower *grower, uint32_t farthest_steps)
{
    const HubChanges *changes = grower->changes;
    uint32_t good_enough = hub_cover_good_enough(changes->cover, farthest_steps);
    grower->doubts_all = false;
    for (int is_loss = 0; is_loss < 2; is_loss++) {
        const ChangedEntries *entries = &(is_loss ? changes->losses : changes->gains).entries[grower->root];
        for (const ChangedEntry *entry = entries->items; entry < END_OF(*entries); entry++) {
            if (entry->hub != NO_ID) {
                const ChangedHub *hub = &changes->hubs.items[entry->hub];
                look_through(grower, is_loss ? hub->earlier : hub->tree, is_loss, entry->coarse, good_enough);
            } else if (is_loss) {
                grower->wavefront->root_to_hub[entry->rank] = (uint16_t)entry->coarse;
            }
        }
    }
}

static void forget_roots_changes(TreeGrower *grower)
{
    const ChangedEntries *losses = &grower->changes->losses.entries[grower->root];
    for (const ChangedEntry *entry = losses->items; entry < END_OF(*losses); entry++) {
        grower->wavefront->root_to_hub[entry->rank] = UNREACHED;
    }
    for (; grower->near_changed_hubs.count > 0; grower->near_changed_hubs.count--) {
        grower->by_changed_hub[END_OF(grower->near_changed_hubs)[-1]] = UNREACHED;
    }
}

// Whether one of those changes bears on a way of so many steps to the node.
static bool is_in_doubt(const TreeGrower *grower, const NodeChanges *changes, uint32_t node, uint32_t steps)
{
    uint32_t good_enough = hub_cover_good_enough(grower->changes->cover, steps);
    bool is_doubted = grower->doubts_all || changes->from[node] == 0 || grower->by_changed_hub[node] <= good_enough;
    if (!is_doubted && steps >= changes->from[node]) {
        const ChangedEntries *entries = &changes->entries[node];
        for (const ChangedEntry *entry = entries->items; entry < END_OF(*entries); entry++) {
            is_doubted |= grower->wavefront->root_to_hub[entry->rank] + entry->coarse <= good_enough;
        }
    }
    return is_doubted;
}

// ---- Repair ----

static bool are_linked(const Draft *draft, uint32_t node, uint32_t other)
{
    bool are = false;
    for (uint32_t link = draft->first_link[node]; link < draft->first_link[node + 1]; link++) {
        are |= draft->links.items[link].node == other;
    }
    return are;
}

static bool still_holds(const TreeGrower *grower, TreeNode reached)
{
    const HubChanges *changes = grower->changes;
    return grower->wavefront->standings[reached.parent] == NODE_KEPT &&
           (!changes->has_new_links[reached.node] || are_linked(changes->cover->draft, reached.node, reached.parent)) &&
           !(may_be_covered(grower, reached) && is_in_doubt(grower, &changes->gains, reached.node, reached.steps) &&
             wavefront_is_covered(grower->wavefront, reached.node, reached.steps));
}

static void keep_what_holds(TreeGrower *grower)
{
    grower->kept.count = grower->dropped.count = 0;
    for (const TreeNode *reached = grower->tree.items; reached < END_OF(grower->tree); reached++) {
        if (reached->node == grower->root || still_holds(grower, *reached)) {
            wavefront_keep(grower->wavefront, *reached);
            ARRAY_PUSH(&grower->kept, *reached);
        } else {
            ARRAY_PUSH(&grower->dropped, reached->node);
        }
    }
}

// The nodes just beyond the tree were covered, and most are so still.
static void queue_what_may_join(TreeGrower *grower)
{
    const HubChanges *changes = grower->changes;
    Wavefront *wavefront = grower->wavefront;
    for (const TreeNode *kept = grower->kept.items; kept < END_OF(grower->kept); kept++) {
        if (wavefront->standings[kept->node] == NODE_KEPT && may_go_on(grower, *kept)) {
            wavefront_follow_links(wavefront, kept->node, false);
        }
    }
    for (const uint32_t *node = grower->dropped.items; node < END_OF(grower->dropped); node++) {
        wavefront_reattach(wavefront, *node);
    }
    for (uint32_t i = grower->kept.count; i < wavefront->touched.count; i++) {
        uint32_t node = wavefront->touched.items[i];
        if (wavefront->standings[node] == NODE_WAITING &&
            (changes->has_new_links[node] || is_in_doubt(grower, &changes->losses, node, wavefront->steps[node]))) {
            wavefront_queue(wavefront, node);
        }
    }
}

static uint64_t order_of(TreeNode reached)
{
    return (uint64_t)(reached.steps / SHORTEST_LINK_STEPS) << 32 | reached.node;
}

static Tree merge_kept_and_settled(TreeGrower *grower)
{
    const Wavefront *wavefront = grower->wavefront;
    ARRAY_RESERVE(&grower->tree, grower->kept.count + wavefront->settled.count);
    TreeNode *next = grower->tree.items;
    const TreeNode *settled = wavefront->settled.items;
    for (const TreeNode *kept = grower->kept.items; kept < END_OF(grower->kept); kept++) {
        while (settled < END_OF(wavefront->settled) && order_of(*settled) < order_of(*kept)) {
            *next++ = *settled++;
        }
        if (wavefront->standings[kept->node] == NODE_KEPT) {
            *next++ = (TreeNode){kept->node, wavefront->parents[kept->node], kept->steps};
        }
    }
    while (settled < END_OF(wavefront->settled)) {
        *next++ = *settled++;
    }
    return (Tree){grower->tree.items, (uint32_t)(next - grower->tree.items)};
}

Tree tree_grow(TreeGrower *grower, uint32_t root, uint32_t most_nodes)
{
    Wavefront *wavefront = grower->wavefront;
    grower->kept.count = 0;
    ARRAY_PUSH(&grower->kept, (TreeNode){root, root, 0});
    wavefront_begin(wavefront, root);
    wavefront_keep(wavefront, *grower->kept.items);
    wavefront_follow_links(wavefront, root, true);
    wavefront_run(wavefront, most_nodes);
    Tree tree = merge_kept_and_settled(grower);
    wavefront_end(wavefront, root);
    return tree;
}

RepairedTree tree_repair(TreeGrower *grower, uint32_t root, Tree earlier)
{
    uint32_t farthest_steps = 0;
    grower->root = root;
    if (renumber_tree(grower, earlier, &farthest_steps)) {
        return (RepairedTree){{grower->tree.items, grower->tree.count}, true};
    }
    Wavefront *wavefront = grower->wavefront;
    wavefront_begin(wavefront, root);
    know_roots_changes(grower, farthest_steps);
    keep_what_holds(grower);
    queue_what_may_join(grower);
    wavefront_run(wavefront, UINT32_MAX);
    RepairedTree repaired = {merge_kept_and_settled(grower),
                             wavefront->settled.count == 0 && grower->kept.count == earlier.count};
    forget_roots_changes(grower);
    wavefront_end(wavefront, root);
    return repaired;
}
