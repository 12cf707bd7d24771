// The acoustic graph while it is being baked, and the steps of the bake in their order. Each step's result depends
// on the level alone, never on the number of threads.
#pragma once

#include "level/acoustics/layout.h"
#include "level/reuse.h"

// Shares of the whole bake, for its progress bar.
#define LINKS_START 0.1F
#define LABELS_START 0.35F

enum {
    LINK_TIERS = 3 // a node of a higher tier is linked to from farther away
};

typedef ARRAY(DiffractionEdge) EdgeArray;

typedef struct DraftNode {
    Vec3 at;
    uint32_t edge; // NO_EDGE for an anchor
    uint32_t tier;
} DraftNode;
typedef ARRAY(DraftNode) DraftNodeArray;

// Lengths in the draft are whole numbers of these, so that sums are exact.
#define DRAFT_STEPS_PER_M 64.0F

// To a node in plain view.
typedef struct DraftLink {
    uint32_t node;
    uint32_t steps;
} DraftLink;

// A node on the shortest paths from a root.
typedef struct TreeNode {
    uint32_t node;
    uint32_t parent; // a place in the tree, before this one; the root comes first, and is its own parent
    uint32_t steps;
} TreeNode;

typedef ARRAY(TreeNode) Tree;

typedef struct Draft {
    const Level *level;
    const BakeContext *context;
    Reuse *reuse;

    EdgeArray edges;
    SpatialHash *edge_marks;
    uint32_t open_crease_count;
    uint32_t finest_tier; // above 0 on a level with so many edges that its nodes have to lie farther apart
    DraftNodeArray nodes; // the corners and then the anchors, until they are sorted by place
    uint32_t corner_count;
    ARRAY(Doorway) doorways;

    uint32_t *first_link; // of each node, and one more
    ARRAY(DraftLink) links;
    uint32_t *regions; // of each node
    Tree *trees;       // of each node as a hub: its ways to the anchors that need it

    // As layout.h has them.
    Node *packed_nodes;
    IdArray keys, values;
    ARRAY(uint8_t) key_overflows;
    ARRAY(HubHop) hops;

    ARRAY(DoorwayLink) passages;
    ARRAY(Aperture) openings;
} Draft;

void draft_find_edges(Draft *draft);
void draft_place_corners(Draft *draft);
void draft_place_doorways(Draft *draft);
void draft_place_crossings(Draft *draft);
void draft_place_anchors(Draft *draft);
void draft_place_in_openings(Draft *draft);
void draft_sort_edges(Draft *draft);
void draft_sort_nodes(Draft *draft);
void draft_link_nodes(Draft *draft);
void draft_find_regions(Draft *draft);
void draft_drop_unused_corners(Draft *draft);
void draft_find_hubs(Draft *draft);
void draft_label_anchors(Draft *draft);
void draft_find_passages(Draft *draft);

// By what share of its length a path in the graph may miss the best. Exact labels would have to name nearly every node
// in view, which only a small level can afford.
static inline float draft_slack(const Draft *draft)
{
    int doublings = 31 - __builtin_clz(draft->nodes.count | 1); // in steps, so that an edit seldom changes it
    return clamp_f((float)(1U << doublings) / 1100000, 0.002F, 0.03F);
}

static inline bool draft_is_anchor(const Draft *draft, uint32_t node)
{
    return draft->nodes.items[node].edge == NO_EDGE;
}

static inline bool draft_in_view(const Draft *draft, Vec3 a, Vec3 b)
{
    return !rays_blocked(draft->level->rays, a, b, STOPS_WITH_DOORS_SHUT);
}

// How far one can go from `from` in a direction of unit length, up to `most_m`.
static inline float draft_room_m(const Draft *draft, Vec3 from, Vec3 direction, float most_m)
{
    RayHit hit;
    Vec3 to = vec3_add_scaled(from, direction, most_m);
    return rays_first_hit(draft->level->rays, from, to, STOPS_WITH_DOORS_SHUT, &hit) ? hit.distance_m : most_m;
}

// A point on a triangle of the mesh, with the normal of its front.
typedef void SurfaceVisitor(void *context, uint32_t triangle, Vec3 at, Vec3 normal);
// Visits random points of the triangles that `weigh` gives more than 0: that many for each square metre, on average.
void draft_scatter(const Draft *draft, uint64_t seed,
                   float (*weigh)(const Draft *draft, uint32_t triangle, Vec3 normal), SurfaceVisitor *visit,
                   void *context);

// Says whether a node that was kept makes a candidate in its view needless.
typedef bool StandsFor(const Draft *draft, const DraftNode *kept, const DraftNode *candidate);

// Adds candidates to the draft, earlier ones first, leaving out each that a node within `radius_m` can see and stands
// for. Nodes from `first_kept` onwards count from the start. `stands_for` may be null.
void draft_add_thinned(Draft *draft, const DraftNodeArray *candidates, uint32_t first_kept, float radius_m,
                       StandsFor *stands_for);
