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

// A segment within `bounds`. With no `half`, it is the bounds alone.
typedef struct Reach {
    Bounds bounds;
    Vec3 middle, half;
} Reach;

// By separating axes: the world's three, and their products with the segment.
static inline bool reaches(const Reach *reach, const Bounds *bounds)
{
    if (!bounds_overlap(*bounds, reach->bounds)) {
        return false;
    }
    Vec3 size = vec3_scale(vec3_sub(bounds->max, bounds->min), 0.5F);
    Vec3 apart = vec3_cross(vec3_sub(reach->middle, vec3_add(bounds->min, size)), reach->half);
    Vec3 run = vec3(fabsf(reach->half.x), fabsf(reach->half.y), fabsf(reach->half.z));
    return fabsf(apart.x) <= size.y * run.z + size.z * run.y && fabsf(apart.y) <= size.x * run.z + size.z * run.x &&
           fabsf(apart.z) <= size.x * run.y + size.y * run.x;
}

static void visit_reached(const BoundsTree *tree, const Reach *reach, BoundsVisitor *visit, void *context)
{
    uint32_t stack[MOST_LEVELS];
    stack[0] = tree->root;
    for (uint32_t depth = tree->root != NO_NODE; depth > 0;) {
        const BoundsNode *node = &tree->nodes.items[stack[--depth]];
        if (!reaches(reach, &node->bounds)) {
            continue;
        }
        if (node->height > 0) {
            stack[depth++] = node->children[0];
            stack[depth++] = node->children[1];
        } else if (!visit(context, node->item)) {
            return;
        }
    }
}

void bounds_tree_within(const BoundsTree *tree, Bounds bounds, BoundsVisitor *visit, void *context)
{
    visit_reached(tree, &(Reach){.bounds = bounds}, visit, context);
}

void bounds_tree_along(const BoundsTree *tree, Vec3 from, Vec3 to, BoundsVisitor *visit, void *context)
{
    Vec3 half = vec3_scale(vec3_sub(to, from), 0.5F);
    visit_reached(tree, &(Reach){{vec3_min(from, to), vec3_max(from, to)}, vec3_add(from, half), half}, visit, context);
}
