// A region is a set of nodes that links join, and is named after the first of them.
#include "level/acoustics/bake/draft.h"

#include <string.h>

#define UNSET UINT32_MAX

void draft_find_regions(Draft *draft)
{
    draft->regions = NEW_ARRAY(uint32_t, draft->nodes.count);
    IdArray stack = {0};
    memset(draft->regions, 0xFF, draft->nodes.count * sizeof(uint32_t));
    for (uint32_t seed = 0; seed < draft->nodes.count; seed++) {
        if (draft->regions[seed] == UNSET) {
            draft->regions[seed] = seed;
            ARRAY_PUSH(&stack, seed);
        }
        while (stack.count > 0) {
            uint32_t node = stack.items[--stack.count];
            for (uint32_t link = draft->first_link[node]; link < draft->first_link[node + 1]; link++) {
                uint32_t other = draft->links.items[link].node;
                if (draft->regions[other] == UNSET) {
                    draft->regions[other] = seed;
                    ARRAY_PUSH(&stack, other);
                }
            }
        }
    }
    ARRAY_FREE(&stack);
}
