#include "base/bounds_tree.h"

// More than rounding can lose at the world's edge.
#define SAFETY_M 0.01F
#define ROOM_TO_MOVE_M 0.5F

enum {
    NO_NODE = 0,
    MOST_LEVELS = 64, // no two siblings differ in height by more than one
};

typedef struct BoundsNode {
    Bounds bounds;
    uint32_t children[2]; // none in a leaf
    uint32_t parent;      // or the next free node
    uint32_t height;
    void *item;
} BoundsNode;

void bounds_tree_free(BoundsTree *tree)
{
    ARRAY_FREE(&tree->nodes);
    *tree = (BoundsTree){0};
}

static uint32_t new_node(BoundsTree *tree, BoundsNode node)
{
    if (tree->first_free == NO_NODE) {
        tree->first_free = max_u32(tree->nodes.count, 1);
        while (tree->nodes.count <= tree->first_free) {
            ARRAY_PUSH(&tree->nodes, (BoundsNode){0});
        }
    }
    uint32_t index = tree->first_free;
    tree->first_free = tree->nodes.items[index].parent;
    tree->nodes.items[index] = node;
    return index;
}

static void free_node(BoundsTree *tree, uint32_t index)
{
    tree->nodes.items[index].parent = tree->first_free;
    tree->first_free = index;
}

static void replace_child(BoundsTree *tree, uint32_t parent, uint32_t old, uint32_t new)
{
    uint32_t *children = tree->nodes.items[parent].children;
    *(parent == NO_NODE ? &tree->root : &children[children[1] == old]) = new;
    tree->nodes.items[new].parent = parent;
}

static void fit_to_children(BoundsNode *nodes, uint32_t index)
{
    const BoundsNode *a = &nodes[nodes[index].children[0]];
    const BoundsNode *b = &nodes[nodes[index].children[1]];
    nodes[index].bounds = bounds_joined(a->bounds, b->bounds);
    nodes[index].height = 1 + max_u32(a->height, b->height);
}

static int taller_side(const BoundsNode *nodes, uint32_t index)
{
    return nodes[nodes[index].children[1]].height > nodes[nodes[index].children[0]].height;
}

// Where one side has grown too tall, its taller half changes places with the other side.
static void refit_upwards(BoundsTree *tree, uint32_t index)
{
    BoundsNode *nodes = tree->nodes.items;
    for (; index != NO_NODE; index = nodes[index].parent) {
        uint32_t tall = nodes[index].children[taller_side(nodes, index)];
        uint32_t low = nodes[index].children[!taller_side(nodes, index)];
        if (nodes[tall].height > nodes[low].height + 1) {
            uint32_t grandchild = nodes[tall].children[taller_side(nodes, tall)];
            replace_child(tree, index, low, grandchild);
            replace_child(tree, tall, grandchild, low);
            fit_to_children(nodes, tall);
        }
        fit_to_children(nodes, index);
    }
}

static float half_area_m2(Bounds bounds)
{
    Vec3 size = vec3_sub(bounds.max, bounds.min);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

// The area that it would add, which is what rays pay for.
static float cost_of_joining(const BoundsNode *node, Bounds bounds)
{
    return half_area_m2(bounds_joined(node->bounds, bounds)) - (node->height > 0 ? half_area_m2(node->bounds) : 0);
}

static void link_leaf(BoundsTree *tree, uint32_t leaf)
{
    if (tree->root == NO_NODE) {
        replace_child(tree, NO_NODE, NO_NODE, leaf);
        return;
    }
    uint32_t pair = new_node(tree, (BoundsNode){0});
    BoundsNode *nodes = tree->nodes.items;
    uint32_t sibling = tree->root;
    while (nodes[sibling].height > 0) {
        const uint32_t *children = nodes[sibling].children;
        sibling = children[cost_of_joining(&nodes[children[1]], nodes[leaf].bounds) <
                           cost_of_joining(&nodes[children[0]], nodes[leaf].bounds)];
    }
    replace_child(tree, nodes[sibling].parent, sibling, pair);
    nodes[pair].children[0] = sibling;
    nodes[pair].children[1] = leaf;
    nodes[sibling].parent = nodes[leaf].parent = pair;
    refit_upwards(tree, pair);
}

static void unlink_leaf(BoundsTree *tree, uint32_t leaf)
{
    const BoundsNode *nodes = tree->nodes.items;
    uint32_t pair = nodes[leaf].parent;
    if (pair == NO_NODE) {
        tree->root = NO_NODE;
        return;
    }
    replace_child(tree, nodes[pair].parent, pair, nodes[pair].children[nodes[pair].children[0] == leaf]);
    refit_upwards(tree, nodes[pair].parent);
    free_node(tree, pair);
}

BoundsLeaf bounds_tree_add(BoundsTree *tree, Bounds bounds, void *item)
{
    uint32_t leaf = new_node(tree, (BoundsNode){bounds_grown(bounds, SAFETY_M), .item = item});
    link_leaf(tree, leaf);
    return leaf;
}

void bounds_tree_move(BoundsTree *tree, BoundsLeaf leaf, Bounds bounds)
{
    Bounds had = tree->nodes.items[leaf].bounds;
    if (!bounds_contain(had, bounds_grown(bounds, SAFETY_M)) ||
        !bounds_contain(bounds_grown(bounds, 4 * ROOM_TO_MOVE_M), had)) {
        unlink_leaf(tree, leaf);
        tree->nodes.items[leaf].bounds = bounds_grown(bounds, ROOM_TO_MOVE_M);
        link_leaf(tree, leaf);
    }
}

void bounds_tree_remove(BoundsTree *tree, BoundsLeaf leaf)
{
    unlink_leaf(tree, leaf);
    free_node(tree, leaf);
}

// The fourth lane is never read.
typedef float Lanes __attribute__((vector_size(16)));

// A box that moves along a segment.
typedef struct Sweep {
    Lanes low, high; // of the box, at the start
    Lanes per_m;     // shares of the segment
} Sweep;

static Lanes lanes_of(Vec3 v)
{
    return (Lanes){v.x, v.y, v.z, 0};
}

static inline bool touches(const Sweep *sweep, const Bounds *bounds)
{
    Lanes a = (lanes_of(bounds->min) - sweep->high) * sweep->per_m;
    Lanes b = (lanes_of(bounds->max) - sweep->low) * sweep->per_m;
    float enter = max_f(max_f(min_f(a[0], b[0]), min_f(a[1], b[1])), max_f(min_f(a[2], b[2]), 0));
    float leave = min_f(min_f(max_f(a[0], b[0]), max_f(a[1], b[1])), min_f(max_f(a[2], b[2]), 1));
    return enter <= leave;
}

// Each child is tested without a branch, since whether a ray meets it cannot be foreseen.
static void visit_touched(const BoundsTree *tree, const Sweep *sweep, BoundsVisitor *visit, void *context)
{
    const BoundsNode *nodes = tree->nodes.items;
    uint32_t stack[MOST_LEVELS];
    stack[0] = tree->root;
    for (uint32_t depth = tree->root != NO_NODE && touches(sweep, &nodes[tree->root].bounds); depth > 0;) {
        const BoundsNode *node = &nodes[stack[--depth]];
        if (node->height > 0) {
            for (int side = 0; side < 2; side++) {
                stack[depth] = node->children[side];
                depth += touches(sweep, &nodes[node->children[side]].bounds);
            }
        } else if (!visit(context, node->item)) {
            return;
        }
    }
}

// Large and finite where there is no motion, so that no product is NaN.
static float per_m(float run_m)
{
    return fabsf(run_m) > 1e-20F ? 1 / run_m : 1e20F;
}

void bounds_tree_within(const BoundsTree *tree, Bounds bounds, BoundsVisitor *visit, void *context)
{
    Vec3 still = vec3(per_m(0), per_m(0), per_m(0));
    visit_touched(tree, &(Sweep){lanes_of(bounds.min), lanes_of(bounds.max), lanes_of(still)}, visit, context);
}

void bounds_tree_along(const BoundsTree *tree, Vec3 from, Vec3 to, BoundsVisitor *visit, void *context)
{
    if (tree->root != NO_NODE) {
        Vec3 along = vec3(per_m(to.x - from.x), per_m(to.y - from.y), per_m(to.z - from.z));
        visit_touched(tree, &(Sweep){lanes_of(from), lanes_of(from), lanes_of(along)}, visit, context);
    }
}
