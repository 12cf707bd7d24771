// A tree of bounds, for things that come, move and go. Any number of threads may query it between changes.
// The order in which a query visits them depends on the tree's history.
#pragma once

#include "base/box.h"
#include "base/memory.h"

// All zeroes is an empty tree.
typedef struct BoundsTree {
    struct BoundsNode *root;
    ARRAY(struct LeafPlace) leaves;
    uint32_t first_free; // among those
} BoundsTree;

// Stands for an item in a tree. 0 is none.
typedef uint32_t BoundsLeaf;

void bounds_tree_free(BoundsTree *tree);
BoundsLeaf bounds_tree_add(BoundsTree *tree, Bounds bounds, void *item);
// Leaves room for the next move, so a query may visit an item that it narrowly misses.
void bounds_tree_move(BoundsTree *tree, BoundsLeaf leaf, Bounds bounds);
void bounds_tree_remove(BoundsTree *tree, BoundsLeaf leaf);

// Returns false to end the query.
typedef bool BoundsVisitor(void *context, void *item);
void bounds_tree_within(const BoundsTree *tree, Bounds bounds, BoundsVisitor *visit, void *context);
void bounds_tree_along(const BoundsTree *tree, Vec3 from, Vec3 to, BoundsVisitor *visit, void *context);
bool bounds_tree_has_any_within(const BoundsTree *tree, Bounds bounds);
bool bounds_tree_has_any_along(const BoundsTree *tree, Vec3 from, Vec3 to);

// Whether any item's box is that near to the point.
typedef Box BoxOfItem(const void *item);
bool bounds_tree_has_box_near(const BoundsTree *tree, Vec3 at, float within_m, BoxOfItem *box_of);
