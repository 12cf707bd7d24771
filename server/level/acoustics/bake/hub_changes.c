#include "level/acoustics/bake/hub_changes.h"

static NodeChanges no_changes(const Draft *draft)
{
    return (NodeChanges){NEW_ARRAY(ChangedEntries, draft->nodes.count), unreached_array(draft->nodes.count)};
}

HubChanges hub_changes_create(const HubCover *cover)
{
    const Draft *draft = cover->draft;
    uint32_t node_count = draft->nodes.count;
    HubChanges changes = {cover,
                          no_changes(draft),
                          no_changes(draft),
                          unreached_array(node_count),
                          NEW_ARRAY(uint16_t, node_count),
                          NEW_ARRAY(bool, node_count),
                          .unmatched = unreached_array(node_count)};
    for (uint32_t node = 0; node < node_count; node++) {
        for (uint32_t link = draft->first_link[node]; link < draft->first_link[node + 1]; link++) {
            changes.longest_links[node] =
                (uint16_t)max_u32(changes.longest_links[node], draft->links.items[link].steps);
        }
    }
    return changes;
}

static void node_changes_free(NodeChanges *changes, uint32_t node_count)
{
    for (uint32_t node = 0; node < node_count; node++) {
        ARRAY_FREE(&changes->entries[node]);
    }
    free(changes->entries);
    free(changes->from);
}

void hub_changes_free(HubChanges *changes)
{
    node_changes_free(&changes->gains, changes->cover->draft->nodes.count);
    node_changes_free(&changes->losses, changes->cover->draft->nodes.count);
    free(changes->suspect_from);
    free(changes->longest_links);
    free(changes->has_new_links);
    ARRAY_FREE(&changes->hubs);
    free(changes->unmatched);
}

void hub_changes_note_new_links(HubChanges *changes, uint32_t node)
{
    changes->has_new_links[node] = true;
    changes->suspect_from[node] = 0;
}

// An entry can cover only a way that is about as long, or longer. A hub's own closes it to all, and so may one too
// many.
static uint32_t shortest_covered(const HubCover *cover, uint32_t node, uint32_t steps)
{
    float rounding = (float)(2U << (TREE_STEP_BITS - cover->coarse_bits));
    float base_steps = cover->slack * SLACK_BASE_M * DRAFT_STEPS_PER_M;
    bool is_nearly_full = cover->entries[node].count >= MOST_COVER_ENTRIES / 2;
    return is_nearly_full ? 0 : (uint32_t)max_f(((float)steps - base_steps - rounding) / (1 + cover->slack), 0);
}

static void note_gain(HubChanges *changes, uint32_t node, uint32_t steps, ChangedEntry entry)
{
    entry.coarse = hub_cover_coarse(changes->cover, steps);
    ARRAY_PUSH(&changes->gains.entries[node], entry);
    changes->gains.from[node] =
        (uint16_t)min_u32(changes->gains.from[node], shortest_covered(changes->cover, node, steps));
}

static void note_loss(HubChanges *changes, uint32_t node, uint32_t steps, ChangedEntry entry)
{
    entry.coarse = hub_cover_coarse(changes->cover, steps);
    ARRAY_PUSH(&changes->losses.entries[node], entry);
    uint32_t from = shortest_covered(changes->cover, node, steps);
    if (from >= changes->losses.from[node]) {
        return;
    }
    from = from * 7 / 8; // so that the neighbours are told seldom
    changes->losses.from[node] = (uint16_t)from;
    const Draft *draft = changes->cover->draft;
    for (uint32_t i = draft->first_link[node]; i < draft->first_link[node + 1]; i++) {
        DraftLink link = draft->links.items[i];
        uint16_t *suspect_from = &changes->suspect_from[link.node];
        *suspect_from = (uint16_t)min_u32(*suspect_from, from - min_u32(from, link.steps));
    }
}

void hub_changes_note(HubChanges *changes, Tree earlier, Tree tree)
{
    const HubCover *cover = changes->cover;
    ChangedEntry entry = {tree.count > 0 ? cover->hub_count - 1 : cover->draft->nodes.count + changes->gone_count++,
                          .hub = NO_ID};
    if (earlier.count > 0 && tree.count > 0) {
        entry.hub = changes->hubs.count;
        ARRAY_PUSH(&changes->hubs, (ChangedHub){earlier, tree});
    }
    uint16_t *unmatched = changes->unmatched;
    for (const TreeNode *is = tree.items; is < END_OF(tree); is++) {
        unmatched[is->node] = (uint16_t)is->steps;
    }
    for (const TreeNode *was = earlier.items; was < END_OF(earlier); was++) {
        uint32_t node = was->node;
        if (!renumber(cover->draft->renumbering, &node)) {
            continue;
        }
        uint32_t before = hub_cover_coarse(cover, was->steps);
        if (unmatched[node] == UNREACHED || hub_cover_coarse(cover, unmatched[node]) > before) {
            note_loss(changes, node, was->steps, entry);
        }
        if (hub_cover_coarse(cover, unmatched[node]) >= before) {
            unmatched[node] = UNREACHED;
        }
    }
    for (const TreeNode *is = tree.items; is < END_OF(tree); is++) {
        if (unmatched[is->node] != UNREACHED) {
            note_gain(changes, is->node, is->steps, entry);
        }
        unmatched[is->node] = UNREACHED;
    }
}
