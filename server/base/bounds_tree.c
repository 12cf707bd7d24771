#include "base/bounds_tree.h"

// More than rounding can lose at the world's edge.
#define SAFETY_M 0.01F
#define ROOM_TO_MOVE_M 0.5F

enum {
    NO_NODE = 0,
    MOST_LEVELS = 64, // no two siblings differ in height by more than one
    LANES = 4,
    MOST_LEAVES_SCANNED = 32, // so many are tested sooner than a walk down the tree has mispredicted its branches
};

typedef struct BoundsNode {
    Bounds bounds;
    uint32_t children[2]; // none in a leaf
    uint32_t parent;      // or the next free node
    uint32_t height;
    uint32_t place; // of a leaf, in the blocks
    void *item;
} BoundsNode;

typedef float Lanes __attribute__((vector_size(LANES * sizeof(float))));
typedef uint32_t LaneBits __attribute__((vector_size(LANES * sizeof(uint32_t))));

typedef struct LeafBlock {
    Lanes centre[3], half_m[3];
    uint32_t leaves[LANES];
} LeafBlock;

void bounds_tree_free(BoundsTree *tree)
{
    ARRAY_FREE(&tree->nodes);
    ARRAY_FREE(&tree->blocks);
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

static void put_in_block(BoundsTree *tree, uint32_t leaf, uint32_t place)
{
    BoundsNode *node = &tree->nodes.items[leaf];
    LeafBlock *block = &tree->blocks.items[place / LANES];
    const float lows[] = {node->bounds.min.x, node->bounds.min.y, node->bounds.min.z};
    const float highs[] = {node->bounds.max.x, node->bounds.max.y, node->bounds.max.z};
    for (int axis = 0; axis < 3; axis++) {
        block->centre[axis][place % LANES] = (lows[axis] + highs[axis]) / 2;
        block->half_m[axis][place % LANES] = (highs[axis] - lows[axis]) / 2 + SAFETY_M;
    }
    block->leaves[place % LANES] = leaf;
    node->place = place;
}

BoundsLeaf bounds_tree_add(BoundsTree *tree, Bounds bounds, void *item)
{
    uint32_t leaf = new_node(tree, (BoundsNode){bounds_grown(bounds, SAFETY_M), .item = item});
    link_leaf(tree, leaf);
    if (tree->leaf_count == LANES * tree->blocks.count) {
        ARRAY_PUSH(&tree->blocks, (LeafBlock){0});
    }
    put_in_block(tree, leaf, tree->leaf_count++);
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
        put_in_block(tree, leaf, tree->nodes.items[leaf].place);
    }
}

void bounds_tree_remove(BoundsTree *tree, BoundsLeaf leaf)
{
    uint32_t last = --tree->leaf_count;
    put_in_block(tree, tree->blocks.items[last / LANES].leaves[last % LANES], tree->nodes.items[leaf].place);
    unlink_leaf(tree, leaf);
    free_node(tree, leaf);
}

// A box that moves along a segment. The fourth lanes are never read.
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

static Lanes magnitudes(Lanes values)
{
    return (Lanes)((LaneBits)values & INT32_MAX);
}

// A bit for each leaf that neither an axis nor, as seen from above, the line of `run` separates from the swept box.
static inline uint32_t scan(const BoundsTree *tree, Bounds start, Vec3 run)
{
    Vec3 half = vec3_scale(vec3_sub(start.max, start.min), 0.5F);
    Vec3 middle = vec3_add_scaled(vec3_add(start.min, half), run, 0.5F);
    Vec3 length = vec3(fabsf(run.x), fabsf(run.y), fabsf(run.z));
    LaneBits found = {0};
    for (uint32_t i = (tree->leaf_count + LANES - 1) / LANES; i-- > 0;) {
        const LeafBlock *block = &tree->blocks.items[i];
        Lanes x = block->centre[0] - middle.x;
        Lanes z = block->centre[2] - middle.z;
        Lanes half_x = block->half_m[0] + half.x;
        Lanes half_z = block->half_m[2] + half.z;
        LaneBits apart =
            (LaneBits)((magnitudes(x) > half_x + length.x / 2) | (magnitudes(z) > half_z + length.z / 2) |
                       (magnitudes(block->centre[1] - middle.y) > block->half_m[1] + (half.y + length.y / 2)) |
                       (magnitudes(x * run.z - z * run.x) > half_x * length.z + half_z * length.x));
        found = found << LANES | (~apart & (LaneBits){1, 2, 4, 8});
    }
    return (found[0] | found[1] | found[2] | found[3]) & (uint32_t)(((uint64_t)1 << tree->leaf_count) - 1);
}

static inline void visit_swept(const BoundsTree *tree, Bounds start, Vec3 run, BoundsVisitor *visit, void *context)
{
    uint32_t near = tree->leaf_count <= MOST_LEAVES_SCANNED ? scan(tree, start, run) : UINT32_MAX;
    if (!near) {
        return;
    }
    Sweep sweep = {lanes_of(start.min), lanes_of(start.max), lanes_of(vec3(per_m(run.x), per_m(run.y), per_m(run.z)))};
    if (tree->leaf_count > MOST_LEAVES_SCANNED) {
        visit_touched(tree, &sweep, visit, context);
        return;
    }
    for (; near; near &= near - 1) {
        int place = __builtin_ctz(near);
        const BoundsNode *leaf = &tree->nodes.items[tree->blocks.items[place / LANES].leaves[place % LANES]];
        if (touches(&sweep, &leaf->bounds) && !visit(context, leaf->item)) {
            return;
        }
    }
}

void bounds_tree_within(const BoundsTree *tree, Bounds bounds, BoundsVisitor *visit, void *context)
{
    visit_swept(tree, bounds, vec3(0, 0, 0), visit, context);
}

void bounds_tree_along(const BoundsTree *tree, Vec3 from, Vec3 to, BoundsVisitor *visit, void *context)
{
    visit_swept(tree, (Bounds){from, from}, vec3_sub(to, from), visit, context);
}
