// The shortest paths from one node, cut off wherever the hubs so far already give a way as good.
#pragma once

#include "level/acoustics/bake/wavefront.h"

// The hubs so far, as each node knows them. All zeroes but for the two arrays is none.
typedef struct HubCover {
    const Draft *draft;
    IdArray *entries; // of each node: a hub's rank above a coarse distance, by rising rank
    bool *is_ranked;  // of each node
    uint32_t hub_count;
} HubCover;

// Scratch space for one thread.
typedef struct TreeGrower {
    Wavefront *wavefront;
    uint16_t *root_to_hub; // by rank
    IdArray places;
} TreeGrower;

TreeGrower tree_grower_create(const Draft *draft);
void tree_grower_free(TreeGrower *grower);

// Replaces `tree`.
void tree_grow(TreeGrower *grower, const HubCover *cover, uint32_t root, Tree *tree);
// Makes the root the next hub, for each node of its tree.
void tree_enter_as_hub(const Tree *tree, HubCover *cover);
// A copy without the branches that lead to no anchor. It is empty where no way between two anchors needs the root.
Tree tree_to_anchors(const Tree *tree, const Draft *draft, IdArray *scratch);
