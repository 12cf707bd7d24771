// The acoustic graph while it is being baked, and the steps of the bake in their order. Each step's result depends
// on the level alone, never on the number of threads, and changes only near an edit.
#pragma once

#include "level/acoustics/bake/instances.h"
#include "level/acoustics/layout.h"
#include "level/reuse.h"

// Shares of the whole bake, for its progress bar.
#define LINKS_START 0.2F
#define LABELS_START 0.6F
#define LABELS_END 0.96F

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

enum {
    SHORTEST_LINK_STEPS = 16, // which a shorter one counts as
    TREE_STEP_BITS = 16,
};

// To a node in plain view.
typedef struct DraftLink {
    uint32_t node;
    uint32_t steps;
} DraftLink;

// A node on the shortest paths from a root.
typedef struct TreeNode {
    uint64_t node : 24;
    uint64_t parent : 24; // the root is its own
    uint64_t steps : TREE_STEP_BITS;
} TreeNode;

// The root comes first, and each node after its parent.
typedef LIST(TreeNode) Tree;

typedef struct Draft {
    const Level *level;
    const BakeContext *context;
    Reuse *reuse;
    Instances instances;

    EdgeArray edges;
    SpatialHash *edge_marks;
    uint32_t open_crease_count;
    uint32_t finest_tier; // above 0 on a level with so many edges that its nodes have to lie farther apart
    DraftNodeArray nodes; // the corners and then the anchors, until they are sorted by place
    uint32_t corner_count;
    ARRAY(Doorway) doorways;
    uint64_t *hashes;        // of each node, once they are sorted: all that matters of it, and no two alike
    Renumbering renumbering; // of the earlier bake's nodes

    uint32_t *first_link; // of each node, and one more
    ARRAY(DraftLink) links;
    uint32_t *regions; // of each node
    Tree *trees;       // of each node as a hub

    // As layout.h has them.
    Node *packed_nodes;
    IdArray keys, values;
    ARRAY(uint8_t) key_overflows;
    ARRAY(HubHop) hops;

    ARRAY(DoorwayLink) passages;
    ARRAY(Aperture) openings;
} Draft;

Draft draft_create(const Level *level, const BakeContext *context);
// But for its Reuse.
void draft_free(Draft *draft);

void draft_find_mesh_edges(Draft *draft);
// In place of that, for a part. What seem to be creases of open ground go to `creases`, as their own faces make them.
void draft_find_edges_apart(Draft *draft, EdgeArray *creases);
void draft_find_other_edges(Draft *draft);
void draft_place_corners(Draft *draft);
void draft_place_doorways(Draft *draft);
void draft_place_crossings(Draft *draft);
void draft_place_anchors(Draft *draft);
void draft_place_in_openings(Draft *draft);
void draft_sort_edges(Draft *draft);
void draft_sort_nodes(Draft *draft);
void draft_link_nodes(Draft *draft);
void draft_find_regions(Draft *draft);
void draft_find_hubs(Draft *draft);
void draft_label_anchors(Draft *draft);
void draft_find_passages(Draft *draft);

// Its rays add to the job's reach.
static inline Draft draft_for_job(const Draft *draft, const Job *job)
{
    Draft own = *draft;
    own.level = job->level;
    return own;
}

// In steps, so that an edit seldom changes it.
static inline float draft_size(const Draft *draft)
{
    return (float)(1U << (31 - __builtin_clz(draft->nodes.count | 1)));
}

// By what share of its length a path in the graph may miss the best. Exact labels would have to name nearly every node
// in view, which only a small level can afford.
static inline float draft_slack(const Draft *draft)
{
    return clamp_f(draft_size(draft) / 550000, 0.002F, 0.03F);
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

// Appends candidates to `kept`, earlier ones first, leaving out each that a node within `radius_m` can see and stands
// for. Those of `kept` from `first_kept` onwards count from the start. `stands_for` may be null.
void draft_thin(const Draft *draft, const DraftNodeArray *candidates, DraftNodeArray *kept, uint32_t first_kept,
                float radius_m, StandsFor *stands_for);
