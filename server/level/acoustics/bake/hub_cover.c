#include "level/acoustics/bake/hub_cover.h"

#include <string.h>

enum {
    MOST_COARSE_BITS = 14,
    FIRST_ENTRIES = 64,
};

uint16_t *unreached_array(size_t count)
{
    return memset(NEW_ARRAY(uint16_t, count), 0xFF, count * sizeof(uint16_t));
}

HubCover hub_cover_create(const Draft *draft)
{
    uint32_t node_count = draft->nodes.count;
    HubCover cover = {draft, draft_slack(draft), min_u32((uint32_t)__builtin_clz(node_count | 1), MOST_COARSE_BITS),
                      NEW_ARRAY(IdArray, node_count), .is_hub = NEW_ARRAY(bool, node_count)};
    for (uint32_t node = 0; node < node_count; node++) {
        ARRAY_RESERVE(&cover.entries[node], FIRST_ENTRIES);
    }
    return cover;
}

void hub_cover_free(HubCover *cover)
{
    for (uint32_t node = 0; node < cover->draft->nodes.count; node++) {
        ARRAY_FREE(&cover->entries[node]);
    }
    free(cover->entries);
    free(cover->is_hub);
}

void hub_cover_enter(HubCover *cover, Tree tree)
{
    for (const TreeNode *reached = tree.items; reached < END_OF(tree); reached++) {
        ARRAY_PUSH(&cover->entries[reached->node],
                   cover->hub_count << cover->coarse_bits | hub_cover_coarse(cover, reached->steps));
    }
    cover->is_hub[tree.items->node] = true;
    cover->hub_count++;
}
