// A hub's tree: the shortest paths from it, cut off wherever the hubs so far already give a way as good. Of equal paths
// it takes the one by the lowest node. So there is just one such tree, and it can be had by repairing an earlier
// one (Ramalingam and Reps, 1996), for as little work as it has changed.
#pragma once

#include "level/acoustics/bake/hub_changes.h"

// Scratch space for one thread.
typedef struct TreeGrower TreeGrower;

TreeGrower *tree_grower_create(const HubChanges *changes, uint32_t earlier_node_count);
void tree_grower_destroy(TreeGrower *grower);

// It stops once it has about `most_nodes`. The tree lasts until the grower's next.
Tree tree_grow(TreeGrower *grower, uint32_t root, uint32_t most_nodes);

typedef struct RepairedTree {
    Tree tree;
    bool is_as_far; // from the root as before, in every node
} RepairedTree;

// `earlier` is the root's tree in the earlier bake, by that one's numbers.
RepairedTree tree_repair(TreeGrower *grower, uint32_t root, Tree earlier);
