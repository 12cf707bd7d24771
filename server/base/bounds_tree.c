// An R-tree. Its nodes are wide, since testing four children at once costs less than one mispredicted branch.
#include "base/bounds_tree.h"

// More than rounding can lose at the world's edge.
#define SAFETY_M 0.01F
#define ROOM_TO_MOVE_M 0.5F

enum {
    LANES = 4,
    MOST_CHILDREN = 32, // at which a node is split
};

typedef float Lanes __attribute__((vector_size(LANES * sizeof(float))));
typedef uint32_t LaneBits __attribute__((vector_size(LANES * sizeof(uint32_t))));

typedef struct Child {
    Bounds bounds;
    BoundsLeaf leaf; // or 0, where the item is a node
    void *item;
} Child;

// The bounds of four children again.
typedef struct ChildBlock {
    Lanes centre[3], half_m[3];
} ChildBlock;

typedef struct LeafPlace {
    struct BoundsNode *node;
    uint32_t place; // among its children; or the next free leaf
} LeafPlace;

typedef struct BoundsNode {
    LeafPlace parent;
    uint32_t count; // never 0
    ChildBlock blocks[MOST_CHILDREN / LANES];
    Child children[MOST_CHILDREN];
} BoundsNode;

static bool holds_leaves(const BoundsNode *node)
{
    return node->children->leaf != 0;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void free_node(BoundsNode *node)
{
    for (uint32_t i = 0; node && !holds_leaves(node) && i < node->count; i++) {
        free_node(node->children[i].item);
    }
    free(node);
}

void bounds_tree_free(BoundsTree *tree)
{
    free_node(tree->root);
    ARRAY_FREE(&tree->leaves);
    *tree = (BoundsTree){0};
}

// ---- Changes ----

static void put(BoundsTree *tree, LeafPlace at, Child child)
{
    at.node->children[at.place] = child;
    *(child.leaf ? &tree->leaves.items[child.leaf] : &((BoundsNode *)child.item)->parent) = at;
    ChildBlock *block = &at.node->blocks[at.place / LANES];
    const float lows[] = {child.bounds.min.x, child.bounds.min.y, child.bounds.min.z};
    const float highs[] = {child.bounds.max.x, child.bounds.max.y, child.bounds.max.z};
    for (int axis = 0; axis < 3; axis++) {
        block->centre[axis][at.place % LANES] = (lows[axis] + highs[axis]) / 2;
        block->half_m[axis][at.place % LANES] = (highs[axis] - lows[axis]) / 2;
    }
}

static void append(BoundsTree *tree, BoundsNode *node, Child child)
{
    put(tree, (LeafPlace){node, node->count++}, child);
}

static Child as_child(BoundsNode *node)
{
    Bounds bounds = node->children->bounds;
    for (uint32_t i = 1; i < node->count; i++) {
        bounds = bounds_joined(bounds, node->children[i].bounds);
    }
    return (Child){bounds, .item = node};
}

static float middle_along(const Child *child, Vec3 axis)
{
    return vec3_dot(vec3_add(child->bounds.min, child->bounds.max), axis);
}

// Into two halves, across the axis along which the children lie farthest apart.
static void split(BoundsTree *tree, BoundsNode *node)
{
    Bounds middles = bounds_empty();
    for (const Child *child = node->children; child < node->children + MOST_CHILDREN; child++) {
        middles = bounds_including(middles, vec3_add(child->bounds.min, child->bounds.max));
    }
    Vec3 size = vec3_sub(middles.max, middles.min);
    Vec3 axis = size.x >= max_f(size.y, size.z) ? vec3(1, 0, 0) : size.z >= size.y ? vec3(0, 0, 1) : vec3(0, 1, 0);
    Child sorted[MOST_CHILDREN];
    for (uint32_t i = 0; i < MOST_CHILDREN; i++) {
        uint32_t place = i;
        for (; place > 0 && middle_along(&sorted[place - 1], axis) > middle_along(&node->children[i], axis); place--) {
            sorted[place] = sorted[place - 1];
        }
        sorted[place] = node->children[i];
    }
    BoundsNode *sibling = NEW(BoundsNode);
    node->count = 0;
    for (uint32_t i = 0; i < MOST_CHILDREN; i++) {
        append(tree, i < MOST_CHILDREN / 2 ? node : sibling, sorted[i]);
    }
    if (node == tree->root) {
        tree->root = NEW(BoundsNode);
        append(tree, tree->root, as_child(node));
    }
    append(tree, node->parent.node, as_child(sibling));
}

static void refit_upwards(BoundsTree *tree, BoundsNode *node)
{
    for (; node; node = node->parent.node) {
        if (node->count == MOST_CHILDREN) {
            split(tree, node);
        }
        if (node->parent.node) {
            put(tree, node->parent, as_child(node));
        }
    }
}

static float half_area_m2(Bounds bounds)
{
    Vec3 size = vec3_sub(bounds.max, bounds.min);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

// The one to which it would add least area, which is what rays pay for; and of equals the smallest.
static BoundsNode *best_child(const BoundsNode *node, Bounds bounds)
{
    uint32_t best = 0;
    float least_m2 = INFINITY;
    for (uint32_t i = 0; i < node->count; i++) {
        Bounds had = node->children[i].bounds;
        float cost_m2 = half_area_m2(bounds_joined(had, bounds)) - 0.999F * half_area_m2(had);
        best = cost_m2 < least_m2 ? i : best;
        least_m2 = min_f(cost_m2, least_m2);
    }
    return node->children[best].item;
}

static void link_leaf(BoundsTree *tree, Child leaf)
{
    BoundsNode *node = tree->root;
    while (node && !holds_leaves(node)) {
        node = best_child(node, leaf.bounds);
    }
    if (!node) {
        node = tree->root = NEW(BoundsNode);
    }
    append(tree, node, leaf);
    refit_upwards(tree, node);
}

static void unlink_leaf(BoundsTree *tree, BoundsLeaf leaf)
{
    LeafPlace at = tree->leaves.items[leaf];
    while (at.node && at.node->count == 1) {
        BoundsNode *emptied = at.node;
        at = emptied->parent;
        free(emptied);
    }
    if (!at.node) {
        tree->root = NULL;
        return;
    }
    if (at.place < --at.node->count) {
        put(tree, at, at.node->children[at.node->count]);
    }
    refit_upwards(tree, at.node);
}

BoundsLeaf bounds_tree_add(BoundsTree *tree, Bounds bounds, void *item)
{
    while (tree->first_free == 0) {
        tree->first_free = tree->leaves.count;
        ARRAY_PUSH(&tree->leaves, (LeafPlace){0});
    }
    BoundsLeaf leaf = tree->first_free;
    tree->first_free = tree->leaves.items[leaf].place;
    link_leaf(tree, (Child){bounds_grown(bounds, SAFETY_M), leaf, item});
    return leaf;
}

void bounds_tree_move(BoundsTree *tree, BoundsLeaf leaf, Bounds bounds)
{
    LeafPlace at = tree->leaves.items[leaf];
    Child had = at.node->children[at.place];
    if (!bounds_contain(had.bounds, bounds_grown(bounds, SAFETY_M)) ||
        !bounds_contain(bounds_grown(bounds, 4 * ROOM_TO_MOVE_M), had.bounds)) {
        unlink_leaf(tree, leaf);
        link_leaf(tree, (Child){bounds_grown(bounds, ROOM_TO_MOVE_M), leaf, had.item});
    }
}

void bounds_tree_remove(BoundsTree *tree, BoundsLeaf leaf)
{
    unlink_leaf(tree, leaf);
    tree->leaves.items[leaf] = (LeafPlace){.place = tree->first_free};
    tree->first_free = leaf;
}

// ---- Queries ----

// A box that moves along a segment.
typedef struct Sweep {
    Vec3 middle, half_m; // of the box, when it is half way
    Vec3 run_m;          // from there to the end
    BoundsVisitor *visit;
    void *context;
} Sweep;

static inline Lanes magnitudes(Lanes values)
{
    return (Lanes)((LaneBits)values & INT32_MAX);
}

// Whether a box and the sweep lie apart as seen along the third axis.
static inline LaneBits are_apart(Lanes a, Lanes b, Lanes half_a, Lanes half_b, float run_a, float run_b)
{
    return (LaneBits)((magnitudes(a) > half_a + fabsf(run_a)) |
                      (magnitudes(a * run_b - b * run_a) > half_a * fabsf(run_b) + half_b * fabsf(run_a)));
}

// A bit for each child that no axis separates from the sweep.
static uint32_t touched_children(const BoundsNode *node, const Sweep *sweep)
{
    Vec3 run = sweep->run_m;
    LaneBits found = {0};
    for (uint32_t i = (node->count + LANES - 1) / LANES; i-- > 0;) {
        const ChildBlock *block = &node->blocks[i];
        Lanes x = block->centre[0] - sweep->middle.x;
        Lanes y = block->centre[1] - sweep->middle.y;
        Lanes z = block->centre[2] - sweep->middle.z;
        Lanes half_x = block->half_m[0] + sweep->half_m.x;
        Lanes half_y = block->half_m[1] + sweep->half_m.y;
        Lanes half_z = block->half_m[2] + sweep->half_m.z;
        LaneBits apart = are_apart(x, y, half_x, half_y, run.x, run.y) | are_apart(y, z, half_y, half_z, run.y, run.z) |
                         are_apart(z, x, half_z, half_x, run.z, run.x);
        found = found << LANES | (~apart & (LaneBits){1, 2, 4, 8});
    }
    return (found[0] | found[1] | found[2] | found[3]) & ((1U << node->count) - 1);
}

// False once the visitor has ended the query.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static bool visit_touched(const BoundsNode *node, const Sweep *sweep)
{
    for (uint32_t left = touched_children(node, sweep); left; left &= left - 1) {
        const Child *child = &node->children[__builtin_ctz(left)];
        if (!(child->leaf ? sweep->visit(sweep->context, child->item) : visit_touched(child->item, sweep))) {
            return false;
        }
    }
    return true;
}

void bounds_tree_within(const BoundsTree *tree, Bounds bounds, BoundsVisitor *visit, void *context)
{
    if (tree->root) {
        Vec3 half = vec3_scale(vec3_sub(bounds.max, bounds.min), 0.5F);
        visit_touched(tree->root, &(Sweep){vec3_add(bounds.min, half), half, .visit = visit, .context = context});
    }
}

void bounds_tree_along(const BoundsTree *tree, Vec3 from, Vec3 to, BoundsVisitor *visit, void *context)
{
    if (tree->root) {
        Vec3 run = vec3_scale(vec3_sub(to, from), 0.5F);
        visit_touched(tree->root, &(Sweep){vec3_add(from, run), .run_m = run, .visit = visit, .context = context});
    }
}

static bool note_found(void *is_found, void *item)
{
    (void)item;
    *(bool *)is_found = true;
    return false;
}

bool bounds_tree_has_any_within(const BoundsTree *tree, Bounds bounds)
{
    bool is_found = false;
    bounds_tree_within(tree, bounds, note_found, &is_found);
    return is_found;
}

bool bounds_tree_has_any_along(const BoundsTree *tree, Vec3 from, Vec3 to)
{
    bool is_found = false;
    bounds_tree_along(tree, from, to, note_found, &is_found);
    return is_found;
}

typedef struct NearSearch {
    Vec3 at;
    float within_m;
    BoxOfItem *box_of;
} NearSearch;

static bool is_farther(void *context, void *item)
{
    const NearSearch *search = context;
    Box box = search->box_of(item);
    return box_distance_m(&box, search->at) > search->within_m;
}

bool bounds_tree_has_box_near(const BoundsTree *tree, Vec3 at, float within_m, BoxOfItem *box_of)
{
    return tree->root &&
           !visit_touched(tree->root, &(Sweep){at, vec3(within_m, within_m, within_m), .visit = is_farther,
                                               .context = &(NearSearch){at, within_m, box_of}});
}
