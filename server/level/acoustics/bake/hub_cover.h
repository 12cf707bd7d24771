// The hubs so far, as each node knows them.
#pragma once

#include "level/acoustics/bake/draft.h"

// The slack is reckoned as if every path were this much longer.
#define SLACK_BASE_M 10.0F

enum {
    UNREACHED = UINT16_MAX, // steps, which is as far as a search goes
    MOST_COVER_ENTRIES = MAX_LABEL_ENTRIES / 2,
};

typedef struct HubCover {
    const Draft *draft;
    float slack;
    uint32_t coarse_bits; // of an entry's distance: those that its rank leaves
    IdArray *entries;     // of each node: a hub's rank above a coarse distance, by rising rank
    bool *is_hub;         // of each node
    uint32_t hub_count;
} HubCover;

HubCover hub_cover_create(const Draft *draft);
void hub_cover_free(HubCover *cover);
// Makes the root the next hub, for each node of its tree.
void hub_cover_enter(HubCover *cover, Tree tree);

// So many steps, all UNREACHED, for the caller to free.
uint16_t *unreached_array(size_t count);

static inline uint32_t hub_cover_coarse(const HubCover *cover, uint32_t steps)
{
    uint32_t dropped = TREE_STEP_BITS - cover->coarse_bits;
    return min_u32((steps + (1U << dropped) / 2) >> dropped, (1U << cover->coarse_bits) - 1);
}

// A way by a hub covers one of so many steps if its two coarse distances add up to no more than this.
static inline uint32_t hub_cover_good_enough(const HubCover *cover, uint32_t steps)
{
    return (uint32_t)((float)steps * (1 + cover->slack) + cover->slack * SLACK_BASE_M * DRAFT_STEPS_PER_M) >>
           (TREE_STEP_BITS - cover->coarse_bits);
}

// No tree goes through such a node.
static inline bool hub_cover_is_closed(const HubCover *cover, uint32_t node)
{
    return cover->is_hub[node] || cover->entries[node].count >= MOST_COVER_ENTRIES;
}
